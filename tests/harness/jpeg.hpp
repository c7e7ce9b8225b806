// Seeded JPEG files, what libjpeg-turbo makes of them, and awkward images to decode them into.
#pragma once

#include "jpeg_gpu/tuner/encode.hpp"
#include "runtime/buffer_pool.hpp"
#include "tests/harness/pictures.hpp"

#include <blockwarp/blockwarp.hpp>

#include <gtest/gtest.h>

namespace bw::test {

struct JpegFile {
    JpegFile(int width, int height, const jpeg::Encoding &encoding = {}, uint32_t seed = 1);
    explicit JpegFile(std::vector<uint8_t> given) : bytes(std::move(given)) {}

    // Any colour space, sampling and coding.
    static JpegFile random(Dice &dice, int most_side);

    operator bw_jpeg_file() const { return {bytes.data(), bytes.size()}; }
    // Of the 0xFF of the first such marker.
    [[nodiscard]] std::size_t find(uint8_t marker) const;
    void set_orientation(int orientation);

    std::vector<uint8_t> bytes;
};

// An image for one file, with misaligned rows and guard bytes around them.
class Sheet {
public:
    // `device` is for memory other than BW_MEMORY_HOST.
    Sheet(const JpegFile &file, bw_format format = BW_FORMAT_RGB, bool upside_down = false,
          bw_memory memory = BW_MEMORY_HOST, const bw_device *device = nullptr);

    [[nodiscard]] const bw_image &view() const { return view_; }
    // Whether it holds libjpeg-turbo's pixels, upright, and nothing else has been touched.
    [[nodiscard]] testing::AssertionResult is_right() const;

private:
    std::vector<uint8_t> expected_, ordinary_;
    Buffer buffer_;
    std::shared_ptr<Queue> queue_;
    bw_image view_;
};

// Collects an engine's log.
struct Listener {
    Listener();
    Listener(const Listener &) = delete;

    bw_host host;
    std::string warnings, infos;
};

} // namespace bw::test
