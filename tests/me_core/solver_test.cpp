// The flow's solver divides with floats, and must still give the integer quotient.
#include "me_core/flow/linearise.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace bw::test {
namespace {

TEST(SolverStep, IsTheRoundedQuotientOnEitherSideOfEveryHalf) {
    std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): tests are seeded.
    for (int bits = 2; bits <= 54; ++bits) {
        const int64_t half = 2 + static_cast<int64_t>(random() >> (64 - bits));
        for (int whole = 0; whole < 40; ++whole) {
            const int64_t tie = (2 * whole + 1) * half;
            for (const int sign : {-1, 1}) {
                ASSERT_EQ(me::solver_step(sign * (tie - 1), 2 * half), sign * std::min(whole, 32));
                ASSERT_EQ(me::solver_step(sign * tie, 2 * half), sign * std::min(whole + 1, 32));
            }
        }
    }
    EXPECT_EQ(me::solver_step(INT64_MAX / 4, 1), 32);
}

} // namespace
} // namespace bw::test
