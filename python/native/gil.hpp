// Lets go of Python's global lock while the library works, and takes it back safely.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace bw::python {

// Call it once, as the module is loaded.
void watch_exit_and_forks();

// `work` must touch nothing of Python's. `engine` is the engine that it locks, or null. If a
// signal's handler has raised an exception meanwhile, this throws that exception.
void run_without_gil(const void *engine, const std::function<void()> &work);

// The same, for work that may have a result.
template <class Work>
auto without_gil(const void *engine, const Work &work) {
    using Result = decltype(work());
    if constexpr (std::is_void_v<Result>) {
        run_without_gil(engine, std::cref(work));
    } else {
        std::optional<Result> result;
        run_without_gil(engine, [&] { result.emplace(work()); });
        return std::move(result).value();
    }
}

// The bw_interrupt_fn of every engine. In a long call it runs Python's signal handlers.
int is_interrupted(void *opaque);

// Calls a function that is written in Python, and so may let go of the lock.
nanobind::object call_python(nanobind::handle function, const nanobind::tuple &arguments);

} // namespace bw::python
