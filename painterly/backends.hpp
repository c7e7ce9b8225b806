// All that a back end supplies to oil paint.
#pragma once

#include "painterly/passes/bin.h"

namespace bw {
class Queue;
class ThreadPool;
} // namespace bw

namespace bw::paint {

// The specification. It shares no arithmetic with the other back ends.
namespace reference {
void paint(const ThreadPool &threads, const Canvas &source, const Canvas &target, Brush brush);
} // namespace reference

// The others run `bin`, and then paint from the picture that it made.
namespace simd {
void paint(const ThreadPool &threads, const BinPass &bin, const Canvas &target, Brush brush);
} // namespace simd

namespace cuda {
void paint(Queue &queue, const BinPass &bin, const Canvas &target, Brush brush);
} // namespace cuda

namespace opencl {
void paint(Queue &queue, const BinPass &bin, const Canvas &target, Brush brush);
} // namespace opencl

} // namespace bw::paint
