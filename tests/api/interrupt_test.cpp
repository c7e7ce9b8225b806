// bw_host.interrupted ends work on the CPU early, and the engine goes on afterwards.
#include "tests/painterly/painting.hpp"

#include <atomic>

namespace bw::test {
namespace {

// Says yes once, when it has been asked so many times.
struct Impatient {
    std::atomic<int> asks_left;
    bw_host host{
        .size = sizeof host,
        .interrupted =
            [](void *self) { return --static_cast<Impatient *>(self)->asks_left == 0 ? 1 : 0; },
        .interrupt_opaque = this};
};

class Interrupted : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Interrupted, testing::Values("cpu", "reference"),
                         [](const auto &backend) { return backend.param; });

// The picture is one CTU, so the search is asked this often only if it asks within a CTU.
TEST_P(Interrupted, ASearchEndsWithinOneCtu) {
    const TestPicture current({16, 16}, texture(1, 8));
    const TestPicture reference({16, 16}, texture(1, 8, 3, 2));
    const auto asks_at = [&](int range, int yes_at) {
        Impatient program{yes_at};
        const blockwarp::MotionEstimator engine(
            fmt::format("search=full:goal=coding:block=16:range={}:threads=1:backend={}", range,
                        GetParam()),
            &program.host);
        const bw_field *field = nullptr;
        const bw_status status =
            bw_me_estimate(engine.get(), &current.view(), &reference.view(), &field);
        EXPECT_EQ(status, yes_at > 0 ? BW_ERROR_INTERRUPTED : BW_OK);
        EXPECT_EQ(field == nullptr, yes_at > 0);
        bw_field_release(field);
        return yes_at - program.asks_left;
    };
    const int asks = asks_at(4, 0);
    EXPECT_GE(asks_at(256, 0), asks + 5);
    EXPECT_EQ(asks_at(512, asks / 2), asks / 2);
}

TEST_P(Interrupted, APaintingEndsAndTheNextIsWhole) {
    const Shape shape{600, 40, 8, BW_FORMAT_RGB};
    const std::string options = "radius=1:backend=" + GetParam();
    Impatient program{3};
    const blockwarp::OilPainter painter(options, &program.host);
    const TestPicture picture(shape, texture(1, 8));
    EXPECT_EQ(bw_oilpaint_send(painter.get(), &picture.view(), &picture.view()),
              BW_ERROR_INTERRUPTED);
    EXPECT_FALSE(painter.receive());
    EXPECT_TRUE(
        same_bytes(painted(painter, shape, texture(2, 8)), painted(options, shape, texture(2, 8))));
}

} // namespace
} // namespace bw::test
