// One body serves every back end, whether a team or a whole block runs it.
#include "runtime/transfer.hpp"
#include "tests/harness/pictures.hpp"
#include "tests/harness/targets.hpp"
#include "tests/runtime/passes.h"

namespace bw::test {
namespace {

BW_TEST_ON(all_targets, Passes);

TEST_P(Passes, ABlockSharesItsScratchInEachVariant) {
    constexpr Shape kShape{1000, 7, 16};
    const TestPicture picture(kShape, speckle(1, 16, 5000));
    std::vector<uint32_t> expected(std::size_t{2} * kShape.height);
    for (int y = 0; y < kShape.height; ++y) {
        for (int x = 0; x < kShape.width; ++x) {
            expected[y] += picture.at(x, y);
            expected[kShape.height + y] =
                std::max<uint32_t>(expected[kShape.height + y], picture.at(x, y));
        }
    }

    const auto pool = open_pool();
    Batch batch(pool, pool->device().make_queue());
    const Component source = copy_to_device(batch, Image(picture.view()), Planes::all).component(0);
    auto *results = batch.allocate<uint32_t>(expected.size());
    run(batch, ReducePass{{1, kShape.height}, source, results});
    run(batch, ReducePass{{1, kShape.height}, source, results + kShape.height}, {.variant = 1});
    std::vector<uint32_t> actual(expected.size());
    batch.queue().copy_bytes(actual.data(), results, actual.size() * sizeof actual[0]);
    batch.queue().finish();
    EXPECT_EQ(actual, expected);
}

TEST_P(Passes, AnEmptyGridDoesNothing) {
    const auto pool = open_pool();
    const Batch batch(pool, pool->device().make_queue());
    for (const Grid grid : {Grid{0, 3}, Grid{3, 0}}) {
        EXPECT_NO_THROW(run(batch, MixPass{grid}));
        EXPECT_NO_THROW(run(batch, ReducePass{grid}));
    }
    EXPECT_NO_THROW(batch.queue().finish());
}

} // namespace
} // namespace bw::test
