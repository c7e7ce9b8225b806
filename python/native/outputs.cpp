#include "outputs.hpp"

#include "gil.hpp"

#include <nanobind/stl/vector.h>

#include <optional>
#include <string>

namespace nb = nanobind;

namespace bw::python {
namespace {

blockwarp::Dump open_dump(const std::string &path, const std::vector<nb::bytes> &inputs, Log &log) {
    std::vector<std::string> names;
    names.reserve(inputs.size());
    for (const nb::bytes &input : inputs)
        names.emplace_back(input.c_str());
    const bw_guard_rules rules{.size = sizeof rules, .log = Log::queue_line, .log_opaque = &log};
    return without_gil(nullptr,
                       [&] { return blockwarp::Dump(blockwarp::Guard(rules, names), path); });
}

// A file for Python to write. Discarding it removes it, unless it has been published.
class Output {
public:
    explicit Output(const nb::bytes &name)
        : handle_(std::in_place, blockwarp::Guard({.size = sizeof(bw_guard_rules)}, {}),
                  name.c_str()) {}

    [[nodiscard]] nb::bytes path() const { return nb::bytes(handle_.value().path().c_str()); }
    void publish() { handle_.value().publish(); }
    void discard() { handle_.reset(); }

private:
    std::optional<blockwarp::Output> handle_;
};

} // namespace

Dump::Dump(const nb::bytes &path, const std::vector<nb::bytes> &inputs)
    : handle_(open_dump(path.c_str(), inputs, log_)) {
    log_.flush();
}

void Dump::write(const blockwarp::Field &field) {
    without_gil(this, [&] { handle_.write(field, field->frame, field->time); });
}

void Dump::close() {
    without_gil(this, [&] { handle_.close(); });
}

// After close() it only passes on the warnings.
void Dump::abandon() {
    without_gil(this, [&] { handle_.abandon(); });
    log_.flush();
}

void bind_outputs(nb::module_ &scope) {
    nb::class_<Dump>(scope, "Dump")
        .def(nb::init<const nb::bytes &, const std::vector<nb::bytes> &>())
        .def("close", &Dump::close)
        .def("abandon", &Dump::abandon);
    nb::class_<Output>(scope, "Output")
        .def(nb::init<const nb::bytes &>())
        .def("path", &Output::path)
        .def("publish", &Output::publish)
        .def("discard", &Output::discard);
}

} // namespace bw::python
