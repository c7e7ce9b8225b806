// The CPU as a device. Its queues do their work at once, before the call returns.
#pragma once

#include "base/parallel.hpp"
#include "runtime/device.hpp"

namespace bw {

// `backend` is cpu or reference; the reference takes one thread.
std::shared_ptr<Device> open_host_device(Backend backend, int threads, Interrupt interrupt = {});

// The threads that serve a queue of a host device.
const ThreadPool &threads_of(Queue &queue);

// Does the copy now, in host memory.
void copy_on_host(const Rows &rows);

} // namespace bw
