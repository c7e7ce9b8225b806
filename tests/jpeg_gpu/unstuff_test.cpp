// Taking stuffed zeros and restart markers out of a scan, on every instruction set.
#include "jpeg_gpu/device/unstuff.hpp"
#include "jpeg_gpu/markers.hpp"
#include "tests/harness/opencl.hpp"
#include "tests/harness/pictures.hpp"

#include <algorithm>

namespace bw::jpeg::device {
namespace {

BW_TEST_ON(fast_jpeg_targets, JpegUnstuffing);

TEST_P(JpegUnstuffing, GivesTheBytesThatWereStuffedAndWritesNoOthers) {
    constexpr uint8_t kGuard = 0xA5;
    test::Dice dice(1);
    for (int trial = 0; trial < 500; ++trial) {
        const int bytes_per_escape = dice.pick({1, 2, 20, 200});
        const int bytes_per_segment = dice.pick({1, 300, 100'000});
        std::vector<uint8_t> expected(dice.roll(1, 3000));
        std::vector<uint8_t> scan;
        std::vector<int> starts{0};
        for (int at = 0; at < std::ssize(expected); ++at) {
            if (at > 0 && dice.roll(1, bytes_per_segment) == 1) {
                scan.push_back(0xFF);
                scan.push_back(kRst0 + (starts.size() - 1) % kRestartMarkers);
                starts.push_back(at);
            }
            const bool escaped = dice.roll(1, bytes_per_escape) == 1;
            scan.push_back(expected[at] = escaped ? 0xFF : dice.pick({0, dice.roll(0, 254)}));
            if (escaped)
                scan.push_back(0);
        }

        ScanCounts counts;
        std::vector<uint8_t> actual(scan.size() + 256, kGuard);
        std::vector<Segment> segments(starts.size());
        ASSERT_TRUE(unstuff(scan, counts, actual.data(), segments));
        EXPECT_EQ(counts.bytes, std::ssize(expected));
        EXPECT_EQ(counts_of(scan).bytes, std::ssize(expected));
        EXPECT_EQ(counts_of(scan).restarts, std::ssize(starts) - 1);
        EXPECT_TRUE(std::ranges::equal(segments, starts, {}, &Segment::first_byte));
        expected.resize(actual.size(), kGuard);
        ASSERT_EQ(actual, expected) << "trial " << trial;
    }
}

} // namespace
} // namespace bw::jpeg::device
