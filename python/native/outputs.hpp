// The library's dumps and output files, which get their names only once they are whole.
#pragma once

#include "messages.hpp"

#include <blockwarp/blockwarp.hpp>
#include <nanobind/nanobind.h>

#include <vector>

namespace bw::python {

// It is abandoned unless it has been closed.
class Dump {
public:
    // No file of `inputs` is written, by any name or link.
    Dump(const nanobind::bytes &path, const std::vector<nanobind::bytes> &inputs);
    ~Dump() { handle_.abandon(); }
    Dump(const Dump &) = delete;
    Dump &operator=(const Dump &) = delete;

    void write(const blockwarp::Field &field);
    void close();
    void abandon();

private:
    Log log_;
    blockwarp::Dump handle_;
};

void bind_outputs(nanobind::module_ &scope);

} // namespace bw::python
