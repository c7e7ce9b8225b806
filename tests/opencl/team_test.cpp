// Teams of several lanes, which the engines form only on a GPU, on whatever device there is.
#include "opencl/device.hpp"
#include "opencl/launch.hpp"
#include "runtime/team.h"
#include "tests/harness/opencl.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace bw::opencl::sources {
extern const char *const team_test;
}

namespace bw::test {
namespace {

struct TeamJob {
    Grid grid;
    const uint64_t *offers;
    uint64_t *answers;
};

using Answer = std::array<uint64_t, 3>; // By team_min, team_sum and scratch_add64.

std::vector<Answer> answers_to(const std::vector<uint64_t> &offers) {
    const int lanes = static_cast<int>(offers.size());
    std::vector<Answer> answers(lanes);
    const auto device = opencl::open_device(0, opencl::Kind::any);
    Batch batch(std::make_shared<BufferPool>(device), device->make_queue());
    auto *offered = batch.allocate<uint64_t>(lanes);
    auto *answered = batch.allocate<uint64_t>(std::size_t{3} * lanes);
    batch.queue().copy_bytes(offered, offers.data(), lanes * sizeof(uint64_t));
    opencl::kernel_queue(batch.queue())
        .launch(opencl::team_launch(
                    {}, {opencl::sources::team_test, "TeamJob", "answer", sizeof(uint64_t)}, lanes,
                    1, kOrdinarySteps),
                TeamJob{{1, 1}, offered, answered});
    batch.queue().copy_bytes(answers.data(), answered, lanes * sizeof(Answer));
    batch.queue().finish();
    return answers;
}

class OpenClTeam : public testing::Test {
protected:
    void SetUp() override { require_opencl(); }
};

TEST_F(OpenClTeam, GivesEveryLaneTheMinimumAndTheSumIn64Bits) {
    std::mt19937_64 random(1);
    for (const int lanes : {1, 8, kMaxTeamSize}) {
        std::vector<uint64_t> offers(lanes);
        std::ranges::generate(offers, [&] { return random() >> 8; });
        const uint64_t sum = std::reduce(offers.begin(), offers.end());
        EXPECT_EQ(answers_to(offers),
                  std::vector(lanes, Answer{std::ranges::min(offers), sum, sum}))
            << lanes << " lanes";
    }
}

} // namespace
} // namespace bw::test
