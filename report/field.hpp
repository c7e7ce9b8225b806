// A field as the API hands it out: the search's result, and the colours that drawing it may need.
#pragma once

#include "base/home_process.hpp"
#include "me_core/field.hpp"

#include <map>

namespace bw::report {

class ColourCopy;

// By the number that blocks report as their reference. Under show=source they are null.
using ReferenceColours = std::map<int, std::shared_ptr<const ColourCopy>>;

struct Field : me::Field, Immovable {
    Field(me::Field found, ReferenceColours colours)
        : me::Field(std::move(found)), references(std::move(colours)) {
        self = static_cast<bw_field *>(this);
    }

    ReferenceColours references;
    HomeProcess home;
};

} // namespace bw::report
