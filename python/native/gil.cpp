#include "gil.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <stdexcept>
#include <thread>

namespace nb = nanobind;

namespace bw::python {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Taking the lock may mean waiting 5 ms for another thread, so signals are looked at no more often.
constexpr auto kSignalInterval = 100ms;
// A call that waits for a pipe or a driver cannot be interrupted, and must not keep the process.
constexpr auto kLongestWaitAtExit = 2s;

struct Call {
    const void *engine;
    Call *outer; // The call that a signal's handler has broken into, or null.
    Clock::time_point next_signal_check;
    PyThreadState *state;
    bool raised = false;
};

thread_local Call *current_call = nullptr;
std::atomic<int> calls_under_way = 0;
std::atomic<bool> exiting = false;

// Once the interpreter is exiting, Python before 3.14 ends a daemon thread that asks for the lock
// by unwinding its stack, which aborts in C++. The thread sleeps instead, as it does in later
// Pythons.
template <class Function>
auto sleep_if_exiting(const Function &takes_the_lock) {
    try {
        return takes_the_lock();
    } catch (...) {
        while (true)
            pause();
    }
}

void take_lock(const Call &call) {
    sleep_if_exiting([&] { PyEval_RestoreThread(call.state); });
}

// Daemon threads must be out of the library before the process destroys its static objects.
void abandon_calls() {
    exiting = true;
    const auto deadline = Clock::now() + kLongestWaitAtExit;
    while (calls_under_way > 0 && Clock::now() < deadline)
        std::this_thread::sleep_for(1ms);
}

} // namespace

void watch_exit_and_forks() {
    Py_AtExit(abandon_calls);
    pthread_atfork(nullptr, nullptr, [] { calls_under_way = 0; });
}

void run_without_gil(const void *engine, const std::function<void()> &work) {
    if (engine && current_call && current_call->engine == engine)
        throw std::runtime_error(
            "a signal's handler cannot use the engine that it has interrupted");
    ++calls_under_way;
    Call call{engine, current_call, Clock::now() + kSignalInterval, PyEval_SaveThread()};
    current_call = &call;
    std::exception_ptr thrown;
    try {
        work();
    } catch (...) {
        thrown = std::current_exception();
    }
    current_call = call.outer;
    --calls_under_way;
    take_lock(call);
    // A signal also breaks off a wait for a pipe, and is then the true cause of the failure.
    if (call.raised || (thrown && PyErr_CheckSignals() != 0))
        throw nb::python_error();
    if (thrown)
        std::rethrow_exception(thrown);
}

int is_interrupted(void * /*opaque*/) {
    Call *const call = current_call;
    if (!call)
        return exiting ? 1 : 0;
    if (const auto now = Clock::now(); !call->raised && now >= call->next_signal_check) {
        call->next_signal_check = now + kSignalInterval;
        if (gettid() == getpid()) { // Python runs handlers on the main thread alone.
            take_lock(*call);
            call->raised = PyErr_CheckSignals() != 0;
            call->state = PyEval_SaveThread();
        }
    }
    return call->raised || exiting ? 1 : 0;
}

nb::object call_python(nb::handle function, const nb::tuple &arguments) {
    PyObject *result =
        sleep_if_exiting([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
    if (!result)
        throw nb::python_error();
    return nb::steal(result);
}

} // namespace bw::python
