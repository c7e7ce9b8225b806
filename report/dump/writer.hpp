// What each dump format implements.
#pragma once

#include "base/immovable.hpp"
#include "base/output/file.hpp"
#include "base/output/sequence.hpp"
#include "report/dump/flow.hpp"

#include <memory>

namespace bw::report {

// A writer is made on the user's thread, where it opens its file so that a bad path fails at once.
// All writing happens on the dump's thread, and stops at the first exception.
class Writer : public Immovable {
public:
    // Makes the file a valid dump of no frames, unless it is being resumed.
    virtual void begin() {}
    virtual void write(const FieldView &field) = 0;
    virtual void end() {}
};

// The output must outlive its writer.
std::unique_ptr<Writer> make_csv_writer(const output::File &output);
std::unique_ptr<Writer> make_jsonl_writer(const output::File &output);
std::unique_ptr<Writer> make_npy_writer(const output::File &output);
std::unique_ptr<Writer> make_flo_writer(output::Sequence &output, bool resumes);

} // namespace bw::report
