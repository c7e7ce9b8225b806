// The schedules in which the CPU does the entropy decoding. Each blocks until its picture is done.
#pragma once

#include "jpeg_gpu/accelerator.hpp"
#include "jpeg_gpu/model/planner.hpp"

namespace bw::jpeg {

// Roughly the most memory that decode_on_cpu() or decode_split() takes.
std::size_t working_bytes(const Picture &picture, const Plan &plan);
// The same for schedule=cpu into host memory. It needs only the file's header.
std::size_t working_bytes_on_cpu(const File &file);
// The least value of the option max_memory that leaves room for `bytes`.
int least_max_memory(std::size_t bytes);

// schedule=cpu. Returns libjpeg-turbo's first warning, if any. Only a canvas in CUDA memory needs
// the accelerator.
std::string decode_on_cpu(const Picture &picture, Accelerator *accelerator);

// sequential, overlapped, pipelined and combined, which differ only in their plans. Returns false
// if the file is damaged or irregular: then use decode_on_cpu(). The accelerator is needed if the
// plan gives it rows, or if the canvas is in CUDA memory.
[[nodiscard]] bool decode_split(const Picture &picture, const Plan &plan, const Model &model,
                                Accelerator *accelerator);

} // namespace bw::jpeg
