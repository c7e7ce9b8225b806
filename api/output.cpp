// The C API of output files and their names.
#include "api/output.hpp"

#include "api/boundary.hpp"
#include "base/output/sequence.hpp"
#include "base/printable.hpp"

#include <blockwarp/output.h>

#include <memory>
#include <span>
#include <tuple>
#include <vector>

using namespace bw;
using namespace bw::api;

struct bw_sequence {
    output::Sequence sequence;
};

struct bw_output {
    std::unique_ptr<output::File> file;
    output::Sequence *sequence = nullptr; // If it is one file of a sequence...
    std::int64_t number = 0;              // ...and which.
};

namespace {

// A bw_pattern, and what it points to.
class OwnedPattern : public bw_pattern {
public:
    OwnedPattern(const char *name, bw_pattern_use use)
        : bw_pattern{.size = sizeof(bw_pattern)},
          parsed_(name, use),
          existing_(parsed_.existing()) {
        for (const auto &[number, file] : existing_) {
            numbers_.push_back(number);
            files_.push_back(file.c_str());
        }
        head = parsed_.head.c_str();
        tail = parsed_.tail.c_str();
        digits = parsed_.digits;
        file_count = files_.size();
        numbers = numbers_.data();
        files = files_.data();
    }

private:
    output::Pattern parsed_;
    std::map<std::int64_t, std::string> existing_;
    std::vector<std::int64_t> numbers_;
    std::vector<const char *> files_;
};

} // namespace

bw_status bw_guard_create(const bw_guard_rules *rules, bw_guard **guard) {
    return guarded([&] {
        bw_guard *&created = result(guard, "guard");
        const bw_guard_rules given = read_struct(rules, "rules");
        if (given.input_count > 0)
            required(given.inputs, "rules->inputs");
        for (const char *input : std::span(given.inputs, given.input_count))
            required(input, "an input");
        created = new bw_guard{output::Guard(given)};
    });
}

void bw_guard_destroy(bw_guard *guard) {
    delete guard;
}

bw_status bw_guard_check(const bw_guard *guard, const char *name, int numbered) {
    return guarded([&] {
        required(name, "name");
        if (numbered)
            output::Sequence::check(read_guard(guard), {name, BW_PATTERN_OUTPUT});
        else
            std::ignore = read_guard(guard).place(name);
    });
}

bw_status bw_output_open(const bw_guard *guard, const char *name, bw_output **output) {
    return guarded([&] {
        bw_output *&opened = result(output, "output");
        opened = new bw_output{
            std::make_unique<output::File>(read_guard(guard), &required(name, "name"))};
    });
}

const char *bw_output_path(const bw_output *output) {
    return output ? output->file->place().path.c_str() : nullptr;
}

bw_status bw_output_publish(bw_output *output) {
    return guarded([&] {
        if (required(output, "output").sequence)
            output->sequence->finish(output->number, *output->file);
        else
            output->file->publish();
    });
}

void bw_output_keep(bw_output *output) {
    if (output)
        guarded([&] { output->file->keep(); });
}

void bw_output_destroy(bw_output *output) {
    delete output;
}

bw_status bw_sequence_open(const bw_guard *guard, const char *pattern, bw_sequence **sequence) {
    return guarded([&] {
        bw_sequence *&opened = result(sequence, "sequence");
        if (!output::Pattern(&required(pattern, "pattern"), BW_PATTERN_OUTPUT).numbered())
            fail(BW_ERROR_ARGUMENT, "pattern={}: must have a number, %d or such as %05d", pattern);
        opened = new bw_sequence{{read_guard(guard), pattern}};
    });
}

bw_status bw_sequence_add(bw_sequence *sequence, int64_t number, bw_output **output) {
    return guarded([&] {
        bw_output *&opened = result(output, "output");
        output::Sequence &files = required(sequence, "sequence").sequence;
        if (number < 0)
            fail(BW_ERROR_ARGUMENT, "number={}: must be 0 or more", number);
        opened = new bw_output{files.add(number), &files, number};
    });
}

bw_status bw_sequence_publish(bw_sequence *sequence) {
    return guarded([&] { required(sequence, "sequence").sequence.publish(); });
}

void bw_sequence_destroy(bw_sequence *sequence) {
    delete sequence;
}

bw_status bw_pattern_read(const char *name, bw_pattern_use use, const bw_pattern **pattern) {
    return guarded([&] {
        const bw_pattern *&read = result(pattern, "pattern");
        within(use, BW_PATTERN_OUTPUT, BW_PATTERN_INPUT, "use");
        read = new OwnedPattern(&required(name, "name"), use);
    });
}

void bw_pattern_release(const bw_pattern *pattern) {
    delete static_cast<const OwnedPattern *>(pattern);
}

size_t bw_printable(const char *text, char *buffer, size_t size) {
    return copy_printable(text ? text : "", {buffer, buffer ? size : 0});
}
