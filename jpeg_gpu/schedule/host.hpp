// The schedules in which the CPU decodes the entropy coding. Each blocks until its picture is
// whole.
#pragma once

#include "jpeg_gpu/accelerator.hpp"
#include "jpeg_gpu/model/planner.hpp"

namespace bw::jpeg {

// About the most memory that either function takes.
std::size_t working_bytes(const Picture &picture, const Plan &plan);
// The same for schedule=cpu into host memory, which the file's header settles.
std::size_t working_bytes_on_cpu(const File &file);
// The least value of that option which leaves room for so many working bytes.
int least_max_memory(std::size_t bytes);

// schedule=cpu. Gives libjpeg-turbo's complaint about the file, if it has one. Only a canvas in
// CUDA memory needs the accelerator.
std::string decode_on_cpu(const Picture &picture, Accelerator *accelerator);

// sequential, overlapped, pipelined and combined, which differ only in their plans. False if the
// file turns out to be damaged or irregular, and so is one for decode_on_cpu(). A plan with no
// rows for the device needs the accelerator only as that does.
[[nodiscard]] bool decode_split(const Picture &picture, const Plan &plan, const Model &model,
                                Accelerator *accelerator);

} // namespace bw::jpeg
