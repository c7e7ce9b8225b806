// All that a back end supplies to motion estimation: a way to run each pass.
#pragma once

#include "me_core/passes/exhaustive.h"
#include "me_core/passes/list.h"

#include <variant>

namespace bw {
class Batch;
class Queue;
class ThreadPool;
} // namespace bw

namespace bw::me {

#define BW_NEXT_ALTERNATIVE(Pass, body, team_size, Scratch) , Pass
using Pass = std::variant<ExhaustivePass BW_ME_PASSES(BW_NEXT_ALTERNATIVE)>;
#undef BW_NEXT_ALTERNATIVE

// Queues `pass` on the back end of the batch's device.
void run(Batch &batch, const Pass &pass);

namespace reference {
void run(const ThreadPool &threads, const Pass &pass);
void search_exhaustively(const ThreadPool &threads, const ExhaustivePass &pass);
} // namespace reference

namespace simd {
void run(const ThreadPool &threads, const Pass &pass);
void search_exhaustively(const ThreadPool &threads, const ExhaustivePass &pass);
// The one that run() uses on this machine, such as "AVX2".
const char *instruction_set();
} // namespace simd

namespace cuda {
void run(Queue &queue, const Pass &pass);
void search_exhaustively(Queue &queue, const ExhaustivePass &pass);
} // namespace cuda

} // namespace bw::me
