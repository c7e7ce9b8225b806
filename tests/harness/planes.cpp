#include "tests/harness/planes.hpp"

#include <algorithm>
#include <span>

namespace bw::test {
namespace {

constexpr int kPlanes = 4;

// A TestPicture gives each plane as many rows as the picture has. Empty for one that it lacks.
std::span<uint8_t> memory_of(const bw_image &view, int plane) {
    const std::ptrdiff_t stride = view.strides[plane];
    auto *top = static_cast<uint8_t *>(view.planes[plane]);
    return {stride < 0 ? top + stride * (view.height - 1) : top,
            static_cast<std::size_t>(std::abs(stride) * view.height)};
}

} // namespace

std::vector<uint8_t> bytes_of(const TestPicture &picture) {
    std::vector<uint8_t> bytes;
    for (int plane = 0; plane < kPlanes; ++plane)
        std::ranges::copy(memory_of(picture.view(), plane), std::back_inserter(bytes));
    return bytes;
}

bw_image mirror(Batch &batch, const bw_image &view, bw_memory memory) {
    const Memory kind = memory == BW_MEMORY_CUDA ? Memory::device : Memory::pinned;
    bw_image copy = view;
    copy.memory = memory;
    for (int plane = 0; plane < kPlanes; ++plane)
        if (const std::span<uint8_t> own = memory_of(view, plane); !own.empty())
            copy.planes[plane] = batch.allocate<uint8_t>(own.size(), kind) +
                                 (static_cast<uint8_t *>(view.planes[plane]) - own.data());
    copy_planes(batch, copy, view);
    return copy;
}

void copy_planes(Batch &batch, const bw_image &to, const bw_image &from) {
    for (int plane = 0; plane < kPlanes; ++plane)
        if (const std::span<uint8_t> bytes = memory_of(from, plane); !bytes.empty())
            batch.queue().copy_bytes(memory_of(to, plane).data(), bytes.data(), bytes.size());
    batch.queue().finish();
}

} // namespace bw::test
