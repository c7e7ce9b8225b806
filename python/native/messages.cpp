#include "messages.hpp"

#include "gil.hpp"
#include "image.hpp"

#include <blockwarp/blockwarp.hpp>

#include <exception>

namespace nb = nanobind;

namespace bw::python {
namespace {

// These are never released: a dump may have a warning to give when nothing can be imported any
// more.
nb::handle error_types, log_line;

// It runs no Python code, in which the interpreter's exit could end the thread.
void set_error(bw_status status, const std::string &message) {
    const nb::object type = error_types[nb::int_(static_cast<int>(status))];
    PyErr_SetObject(type.ptr(), text(message).ptr());
}

void translate(const std::exception_ptr &thrown, void * /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const blockwarp::Error &error) {
        set_error(error.status(), error.what());
    } catch (const ArgumentError &error) {
        set_error(BW_ERROR_ARGUMENT, error.what());
    }
}

} // namespace

void translate_errors() {
    const nb::module_ errors = nb::module_::import_("blockwarp._errors");
    error_types = nb::getattr(errors, "ERRORS").release();
    log_line = nb::getattr(errors, "log").release();
    nb::register_exception_translator(translate);
}

nb::str text(const std::string &message) {
    return nb::str(blockwarp::printable(message).c_str());
}

void Log::queue_line(void *opaque, bw_log_level level, const char *message) {
    auto &log = *static_cast<Log *>(opaque);
    const std::scoped_lock lock(log.mutex_);
    log.lines_.emplace_back(level, message);
}

void Log::flush() {
    std::unique_lock lock(mutex_);
    const auto lines = std::exchange(lines_, {});
    lock.unlock();
    for (const auto &[level, line] : lines)
        call_python(log_line, nb::make_tuple(level, text(line)));
}

} // namespace bw::python
