// Makes one call into the CUDA runtime fail, and counts what has not been given back to it.
#pragma once

namespace bw::test::saboteur {

enum class Call { allocation, stream_or_event, copy, launch };

// Lets `spared` calls of that kind pass, on any thread, and fails the next.
void arm(Call kind, int spared);
// Whether a call has failed since arm().
bool disarm();

// Allocations, streams and events.
int resources_held();

} // namespace bw::test::saboteur
