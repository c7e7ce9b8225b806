// The fuzzers' oracle: the engine must decode a file just as libjpeg-turbo does.
#pragma once

#include "jpeg_gpu/file.hpp"

namespace bw::fuzz {

// Decodes the file under schedule=gpu and under a split schedule, with the kernels' host forms.
// Aborts unless both give libjpeg-turbo's pixels, and warn or refuse just where it does.
// Says whether the GPU's Huffman decoder made the pixels, rather than pass the file on.
bool compare_with_libjpeg(jpeg::Bytes file, int max_pixels);

// Aborts, which is how a fuzzer is told of a finding.
void expect(bool holds, const char *claim);

} // namespace bw::fuzz
