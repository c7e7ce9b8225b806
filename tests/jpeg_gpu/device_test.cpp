// The device's kernels, on the host and on CUDA, against libjpeg-turbo.
#include "base/error.hpp"
#include "jpeg_gpu/canvas.hpp"
#include "jpeg_gpu/device/decode.hpp"
#include "jpeg_gpu/libjpeg.hpp"
#include "jpeg_gpu/markers.hpp"
#include "jpeg_gpu/tuner/encode.hpp"
#include "jpeg_gpu/tuner/generate.hpp"
#include "runtime/transfer.hpp"
#include "tests/harness/pictures.hpp"
#include "tests/harness/targets.hpp"

#include <blockwarp/jpeg.h>

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace bw::test {

static std::vector<Target> kernel_targets() {
    return {{"cuda", Backend::cuda}, {"reference", Backend::reference}};
}

} // namespace bw::test

namespace bw::jpeg {
namespace {

using test::Dice;
using Pool = std::shared_ptr<BufferPool>;
using Sampling = decltype(Encoding::sampling);

constexpr Sampling k444{{{1, 1}, {1, 1}, {1, 1}, {1, 1}}};

struct Case {
    std::vector<uint8_t> bytes;
    bw_format format = BW_FORMAT_RGB;
    int orientation = 1;
    int misalignment = 0;
};

std::vector<uint8_t> photo(int width, int height, const Encoding &encoding, double detail = 0.5,
                           uint32_t seed = 1) {
    return encode(generate_pixels(width, height, encoding.pixel_bytes(), detail, seed), width,
                  height, encoding);
}

std::vector<uint8_t> flat_picture(int width, int height, uint8_t value, const Encoding &encoding) {
    const std::vector<uint8_t> pixels(std::size_t{1} * width * height * encoding.pixel_bytes(),
                                      value);
    return encode(pixels, width, height, encoding);
}

// A case's picture in device memory, with guard bytes between its rows and around its planes.
class Trial {
public:
    Trial(const Pool &pool, const Case &test_case)
        : case_(test_case),
          file_(parse(case_.bytes, INT64_MAX)),
          queue_(pool->device().make_queue()),
          width_(transposes(case_.orientation) ? file_.frame.height : file_.frame.width),
          height_(transposes(case_.orientation) ? file_.frame.width : file_.frame.height),
          stride_((case_.format >= BW_FORMAT_RGB ? 4 : 2) * round_up(width_ + 1, 8) +
                  case_.misalignment),
          bytes_(3 * (height_ + 2) * stride_),
          memory_(pool->acquire(Memory::device, bytes_)) {
        queue_->fill(memory_.data(), kGuard, bytes_);
        queue_->finish();
    }

    [[nodiscard]] const File &file() const { return file_; }
    [[nodiscard]] Target target() const { return canvas_at(memory_.data<uint8_t>()).target(); }

    // Which must have no diagnostic about the file either.
    [[nodiscard]] testing::AssertionResult matches_libjpeg() const {
        std::vector<uint8_t> expected(bytes_, kGuard);
        if (const auto diagnostic = libjpeg::decode(file_, canvas_at(expected.data()));
            !diagnostic.empty())
            return testing::AssertionFailure() << diagnostic;
        std::vector<uint8_t> actual(bytes_);
        queue_->copy_bytes(actual.data(), memory_.data(), bytes_);
        queue_->finish();
        if (actual == expected)
            return testing::AssertionSuccess();
        const auto at = std::ranges::mismatch(actual, expected).in1 - actual.begin();
        return testing::AssertionFailure()
               << fmt::format("{}x{}, format {}, orientation {}: byte {} of row {} is {}, not {}",
                              width_, height_, int{case_.format}, case_.orientation, at % stride_,
                              at / stride_ - 1, actual[at], expected[at]);
    }

private:
    static constexpr uint8_t kGuard = 0xA5;

    [[nodiscard]] Canvas canvas_at(uint8_t *memory) const {
        bw_image view{
            .size = sizeof view, .width = width_, .height = height_, .format = case_.format};
        for (int plane = 0; plane < 3; ++plane) {
            view.planes[plane] = memory + (plane * (height_ + 2) + 1) * stride_;
            view.strides[plane] = stride_;
        }
        return {Image(view, BW_JPEG_MAX_SIDE), file_.frame, case_.orientation};
    }

    Case case_;
    File file_;
    std::shared_ptr<Queue> queue_;
    int width_, height_;
    std::ptrdiff_t stride_;
    std::size_t bytes_;
    Buffer memory_;
};

// Decodes the cases in one go, checks those that the device takes, and says which they are.
std::vector<bool> decode_and_check(const Pool &pool, const std::vector<Case> &cases) {
    std::deque<Trial> trials;
    std::vector<device::Job> jobs;
    for (const Case &one : cases) {
        const Trial &trial = trials.emplace_back(pool, one);
        EXPECT_TRUE(device::can_decode(trial.file()));
        jobs.push_back({&trial.file(), trial.target()});
    }
    const ThreadPool threads(2);
    std::vector<bool> decoded =
        device::Decoding(pool, pool->device().make_queue(), jobs, threads).finish();
    for (std::size_t index = 0; index < trials.size(); ++index)
        EXPECT_TRUE(decoded[index] ? trials[index].matches_libjpeg() : testing::AssertionSuccess())
            << "case " << index;
    return decoded;
}

void expect_decoded(const Pool &pool, const std::vector<Case> &cases) {
    EXPECT_EQ(decode_and_check(pool, cases), std::vector<bool>(cases.size(), true));
}

Sampling random_sampling(Dice &dice, int components) {
    for (;;) {
        const int most_x = dice.pick({1, 2, 2, 3, 4});
        const int most_y = dice.pick({1, 2, 2, 3, 4});
        Sampling sampling = k444;
        int blocks = 0;
        for (auto &[x, y] : std::span(sampling).first(components)) {
            x = dice.pick({1, most_x, most_x == 4 ? 2 : 1});
            y = dice.pick({1, most_y, most_y == 4 ? 2 : 1});
            blocks += x * y;
        }
        if (blocks <= kMaxBlocksInScanMcu)
            return sampling;
    }
}

// Of any kind, size and output. Sizes cluster around the edges of blocks and tiles.
Case random_case(Dice &dice) {
    const auto side = [&] {
        return dice.pick(
            {dice.roll(1, 18), dice.roll(60, 68), dice.roll(124, 132), dice.roll(1, 300)});
    };
    Encoding encoding{.colour = dice.pick({kGray, kYcbcr, kYcbcr, kYcbcr, kRgb, kCmyk, kYcck}),
                      .quality = dice.pick({5, 50, 90, 100}),
                      .restart_interval = dice.pick({0, 0, 1, 7, 50}),
                      .optimised = dice.pick({false, true}),
                      .scan_per_component = dice.pick({false, false, true})};
    encoding.sampling = random_sampling(dice, encoding.pixel_bytes());
    const int width = side();
    const int height = side();
    const double detail = dice.pick({0.0, 0.3, 1.0});
    return {photo(width, height, encoding, detail, dice.roll(0, 9999)),
            dice.pick({BW_FORMAT_GRAY, BW_FORMAT_RGB, BW_FORMAT_RGB, BW_FORMAT_BGR, BW_FORMAT_RGBA,
                       BW_FORMAT_ABGR, BW_FORMAT_RGB_PLANAR}),
            dice.pick({1, dice.roll(1, 8)}), dice.pick({0, dice.roll(1, 7)})};
}

std::vector<Case> cases_of_planes() {
    struct Kind {
        bw_format format;
        int x, y;
    };
    std::vector<Case> cases;
    for (const auto [format, x, y] : {Kind{BW_FORMAT_YUV420, 2, 2},
                                      {BW_FORMAT_NV12, 2, 2},
                                      {BW_FORMAT_YUV422, 2, 1},
                                      {BW_FORMAT_YUV444, 1, 1},
                                      {BW_FORMAT_YUV440, 1, 2},
                                      {BW_FORMAT_YUV411, 4, 1}}) {
        Encoding encoding;
        encoding.sampling[0] = {x, y};
        cases.push_back({photo(277, 141, encoding), format});
    }
    return cases;
}

// Where the data of its first scan is.
std::span<uint8_t> scan_of(std::vector<uint8_t> &bytes) {
    const Bytes data = parse(bytes, INT64_MAX).scans.at(0).data;
    return std::span(bytes).subspan(data.data() - bytes.data(), data.size());
}

BW_TEST_ON(kernel_targets, JpegKernels);

TEST_P(JpegKernels, DecodeABatchOfEveryKindAndSize) {
    Dice dice(1);
    std::vector<Case> cases(400);
    std::ranges::generate(cases, [&] { return random_case(dice); });
    expect_decoded(open_pool(), cases);
}

TEST_P(JpegKernels, DecodeToAFilesOwnPlanes) {
    expect_decoded(open_pool(), cases_of_planes());
}

TEST_P(JpegKernels, DecodeScansOfManyGroupsAndShares) {
    std::vector<Case> cases;
    for (const int restart_interval : {0, 1, 1500})
        cases.push_back({photo(1200, 800,
                               {.quality = 99,
                                .restart_interval = restart_interval,
                                .optimised = restart_interval == 0},
                               1)});
    ASSERT_GT(cases[0].bytes.size(), 600'000);
    expect_decoded(open_pool(), cases);
}

TEST(JpegScans, EndAtTheSameMarkerWhenThreadsSearchForIt) {
    const ThreadPool threads(2);
    std::vector<uint8_t> bytes(3 << 20);
    for (std::size_t near = 1 << 17; near < bytes.size(); near *= 3)
        for (const std::size_t end : {near - 2, near - 1, near, near + 1}) {
            std::ranges::fill(bytes, kEoi);
            bytes[end] = bytes[end + 200'000] = 0xFF;
            EXPECT_EQ(MarkerReader(bytes, &threads).scan_data().size(), end);
        }
    std::ranges::fill(bytes, 0);
    EXPECT_EQ(MarkerReader(bytes, &threads).scan_data().size(), bytes.size());
}

TEST_P(JpegKernels, DecodeFlatPictures) {
    std::vector<Case> cases;
    for (const uint8_t value : {0, 128})
        for (const bool optimised : {false, true})
            cases.push_back({flat_picture(1600, 1600, value, {.optimised = optimised})});
    expect_decoded(open_pool(), cases);
}

TEST_P(JpegKernels, DecodeAStreamThatNeverResynchronises) {
    // Every block is the same and has no end-of-block code, so nothing tells a guess where it is.
    Dice dice(2);
    std::array<uint8_t, kBlockSize> block{};
    std::ranges::generate(block, [&] { return dice.roll(0, 255); });
    constexpr int kSide = 400;
    std::vector<uint8_t> pixels(kSide * kSide);
    for (int i = 0; i < kSide * kSide; ++i)
        pixels[i] = block[i / kSide % kBlockSide * kBlockSide + i % kBlockSide];
    const Encoding encoding{.colour = kGray, .sampling = k444, .quality = 100, .optimised = true};
    expect_decoded(open_pool(), {{photo(99, 99, {})},
                                 {encode(pixels, kSide, kSide, encoding)},
                                 {photo(300, 200, {.colour = kRgb, .sampling = k444})}});
}

TEST_P(JpegKernels, DeclineAScanThatIsTooShortOrTooLongOrOutOfOrder) {
    const Case whole{photo(200, 120, {.restart_interval = 9})};
    std::vector<Case> cases(5, whole);
    const auto end_of = [](std::vector<uint8_t> &bytes) { return bytes.end() - 2; }; // Before EOI.
    cases[1].bytes.erase(end_of(cases[1].bytes) - 5, end_of(cases[1].bytes));
    cases[2].bytes.insert(end_of(cases[2].bytes), 20, 0x55);
    cases[3].bytes.resize(whole.bytes.size() / 2);
    cases[3].bytes.insert(cases[3].bytes.end(), {0, 0xFF, kEoi});
    std::ranges::search(scan_of(cases[4].bytes), std::array<uint8_t, 2>{0xFF, kRst0 + 3})[1] =
        kRst0;
    EXPECT_EQ(decode_and_check(open_pool(), cases),
              std::vector<bool>({true, false, false, false, false}));
}

TEST_P(JpegKernels, DeclineDamagedFilesOrGiveWhatLibjpegGives) {
    Dice dice(3);
    const std::vector<uint8_t> large = photo(500, 400, {.quality = 98}, 1);
    std::vector<Case> cases;
    while (cases.size() < 300) {
        Case damaged = cases.size() % 20 == 0 ? Case{large} : random_case(dice);
        const std::span scan = scan_of(damaged.bytes);
        const std::span rest = scan.subspan(dice.roll(0, static_cast<int>(scan.size()) - 1));
        const int kind = dice.roll(0, 3);
        for (uint8_t &byte : rest.first(kind < 2 ? 1 : dice.roll(1, static_cast<int>(rest.size()))))
            byte = kind < 2 ? byte ^ 1 << dice.roll(0, 7) : kind == 2 ? 0 : dice.roll(0, 254);
        try {
            if (device::can_decode(parse(damaged.bytes, INT64_MAX)))
                cases.push_back(std::move(damaged));
        } catch (const Error &) { // NOLINT(bugprone-empty-catch): the damage made a marker.
        }
    }
    const auto decoded = std::ranges::count(decode_and_check(open_pool(), cases), true);
    EXPECT_GT(decoded, 20); // A flipped bit often changes only a value.
    EXPECT_LT(decoded, 200);
}

TEST_P(JpegKernels, ReconstructStoredCoefficientsInChunksOfRows) {
    const Pool pool = open_pool();
    Dice dice(4);
    std::vector<Case> cases = cases_of_planes();
    std::generate_n(std::back_inserter(cases), 150, [&] { return random_case(dice); });
    for (const Case &one : cases) {
        const Trial trial(pool, one);
        const Frame &frame = trial.file().frame;
        std::vector<int16_t> coefficients(coefficients_per_mcu_row(&frame) * frame.mcus_y);
        ASSERT_TRUE(
            libjpeg::decode_entropy(trial.file())->decode(coefficients.data(), frame.mcus_y));
        {
            Batch batch(pool, pool->device().make_queue());
            const int16_t *uploaded = upload<int16_t>(batch, coefficients);
            for (int row = 0, next = 0; row < frame.mcus_y; row = next) {
                next = dice.roll(row + 1, frame.mcus_y);
                device::reconstruct(batch, frame, uploaded, trial.target(), row, next);
            }
        }
        ASSERT_TRUE(trial.matches_libjpeg());
    }
}

} // namespace
} // namespace bw::jpeg
