// The memory of test pictures: all of its bytes, and copies of it where a GPU wants them.
#pragma once

#include "runtime/batch.hpp"
#include "tests/harness/pictures.hpp"

namespace bw::test {

// Everything in the planes' memory, with alpha and the gaps between rows.
std::vector<uint8_t> bytes_of(const TestPicture &picture);

// The same bytes and strides in pinned or CUDA memory, which lasts as long as `batch`.
bw_image mirror(Batch &batch, const bw_image &view, bw_memory memory);

// Between a picture and its mirror, gaps and all. Waits for the copy.
void copy_planes(Batch &batch, const bw_image &to, const bw_image &from);

} // namespace bw::test
