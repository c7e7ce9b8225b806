// Command queues and their markers, as the runtime's queues and events.
#pragma once

#include "opencl/context.hpp"

namespace bw::opencl {

std::shared_ptr<Queue> make_queue(std::shared_ptr<Context> context);
std::unique_ptr<Event> make_event();

} // namespace bw::opencl
