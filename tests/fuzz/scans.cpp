// Reads any bytes as the description of a valid file, and has libjpeg-turbo write that file.
// Mutating a file seldom leaves a long scan valid, so only this tests the Huffman decoders deeply.
#include "jpeg_gpu/libjpeg_session.hpp"
#include "tests/fuzz/comparison.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace bw::fuzz {
namespace {

using jpeg::libjpeg::Compressor;

constexpr int kMaxSide = 512; // Room for scans of many groups of pieces.

// Reads a pattern round and round. A short one makes codes that never resynchronise.
class Coefficients {
public:
    explicit Coefficients(std::vector<uint8_t> pattern) : pattern_(std::move(pattern)) {}

    void fill(JBLOCK block) {
        block[0] = value();
        for (int k = next() % 72 + 1; k < jpeg::kBlockSize; k += next() % 20 + 1)
            block[jpeg::kZigzag[k]] = value();
    }

private:
    int next() { return pattern_.empty() ? UINT8_MAX / 4 : pattern_[at_++ % pattern_.size()]; }

    // Of 1 to 10 bits, which is all that an AC coefficient may have.
    JCOEF value() {
        const int shape = next();
        const int magnitude = (next() << 2 | shape >> 6) >> (shape >> 1) % 10;
        return static_cast<JCOEF>(shape & 1 ? -magnitude : magnitude);
    }

    std::vector<uint8_t> pattern_;
    std::size_t at_ = 0;
};

// Any factors that divide the largest, while an interleaved MCU has room.
void choose_sampling(FuzzedDataProvider &recipe, std::span<jpeg_component_info> components) {
    const int most_x = recipe.ConsumeIntegralInRange(1, jpeg::kMaxSampling);
    const int most_y = recipe.ConsumeIntegralInRange(1, jpeg::kMaxSampling);
    int spare_blocks = jpeg::kMaxBlocksInScanMcu - static_cast<int>(components.size());
    for (jpeg_component_info &component : components) {
        const int x = recipe.ConsumeBool() ? most_x : 1;
        const int y = recipe.ConsumeBool() ? most_y : 1;
        const bool fits = x * y - 1 <= spare_blocks;
        component.h_samp_factor = fits ? x : 1;
        component.v_samp_factor = fits ? y : 1;
        spare_blocks -= fits ? x * y - 1 : 0;
    }
}

// Each component either begins a scan or joins the one before.
std::vector<jpeg_scan_info> choose_scans(FuzzedDataProvider &recipe, int components) {
    std::vector<jpeg_scan_info> scans;
    for (int index = 0; index < components; ++index) {
        if (index == 0 || recipe.ConsumeIntegralInRange(0, 3) == 3)
            scans.push_back({.Se = jpeg::kBlockSize - 1});
        scans.back().component_index[scans.back().comps_in_scan++] = index;
    }
    return scans;
}

void write_coefficients(Compressor &jpeg, Coefficients &coefficients) {
    auto *const common = reinterpret_cast<j_common_ptr>(&*jpeg);
    // Enough blocks for any sampling, in whole MCUs of any.
    const auto blocks = [](JDIMENSION pixels) { return (pixels / jpeg::kBlockSide / 12 + 1) * 12; };
    std::array<jvirt_barray_ptr, jpeg::kMaxComponents> arrays{};
    for (int index = 0; index < jpeg->num_components; ++index)
        arrays[index] =
            jpeg->mem->request_virt_barray(common, JPOOL_IMAGE, TRUE, blocks(jpeg->image_width),
                                           blocks(jpeg->image_height), jpeg::kMaxSampling);
    jpeg_write_coefficients(&*jpeg, arrays.data());
    for (int index = 0; index < jpeg->num_components; ++index) {
        const jpeg_component_info &component = jpeg->comp_info[index];
        for (JDIMENSION y = 0; y < component.height_in_blocks; ++y) {
            JBLOCKROW row = *jpeg->mem->access_virt_barray(common, arrays[index], y, 1, TRUE);
            for (JDIMENSION x = 0; x < component.width_in_blocks; ++x)
                coefficients.fill(row[x]);
        }
    }
    jpeg_finish_compress(&*jpeg);
}

std::vector<uint8_t> write_file(FuzzedDataProvider &recipe) {
    const int colour = recipe.ConsumeIntegralInRange<int>(jpeg::kGray, jpeg::kYcck);
    const int count = colour == jpeg::kGray ? 1 : colour < jpeg::kCmyk ? 3 : 4;
    Compressor jpeg(jpeg::libjpeg::kColourSpaces[colour], count);
    // Most pictures are small, for speed.
    const int longest = kMaxSide >> (5 - recipe.ConsumeIntegralInRange(0, 5));
    jpeg->image_width = recipe.ConsumeIntegralInRange(1, longest);
    jpeg->image_height = recipe.ConsumeIntegralInRange(1, longest);
    jpeg.run([&] {
        jpeg_set_colorspace(&*jpeg, jpeg->in_color_space);
        jpeg_set_quality(&*jpeg, recipe.ConsumeIntegralInRange(1, 100), recipe.ConsumeBool());
    });
    const std::span components(jpeg->comp_info, count);
    choose_sampling(recipe, components);
    for (jpeg_component_info &component : components) {
        component.dc_tbl_no = recipe.ConsumeBool();
        component.ac_tbl_no = recipe.ConsumeBool();
    }
    const std::vector<jpeg_scan_info> scans = choose_scans(recipe, count);
    jpeg->scan_info = scans.data();
    jpeg->num_scans = static_cast<int>(scans.size());
    jpeg->optimize_coding = recipe.ConsumeBool();
    jpeg->restart_interval = recipe.ConsumeBool() ? recipe.ConsumeIntegralInRange(1, 700) : 0;

    Coefficients coefficients(recipe.ConsumeRemainingBytes<uint8_t>());
    unsigned char *data = nullptr;
    unsigned long size = 0;
    jpeg.run([&] {
        jpeg_mem_dest(&*jpeg, &data, &size);
        write_coefficients(jpeg, coefficients);
    });
    const std::unique_ptr<void, void (*)(void *)> owner(data, std::free);
    return {data, data + size};
}

} // namespace
} // namespace bw::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, std::size_t size) {
    using namespace bw::fuzz;
    FuzzedDataProvider recipe(data, size);
    const auto flipped_bits = recipe.ConsumeIntegral<uint8_t>();
    const auto place = recipe.ConsumeIntegral<uint32_t>();
    std::vector<uint8_t> file = write_file(recipe);
    expect(compare_with_libjpeg(file, kMaxSide * kMaxSide),
           "the GPU's Huffman decoder takes a valid file");

    // And once more with damage, which may lie deep in a long scan.
    if (flipped_bits != 0) {
        file[file.size() - 1 - place % file.size()] ^= flipped_bits;
        compare_with_libjpeg(file, kMaxSide * kMaxSide);
    }
    return 0;
}
