// Runs a test on every back end, and on every instruction set that this CPU has.
#pragma once

#include "runtime/buffer_pool.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace bw::test {

// Why no GPU can be used; empty if one can.
const std::string &missing_gpu();

// In a test's body or SetUp(): skips it visibly, or fails it under BLOCKWARP_REQUIRE_GPU=1.
void require_gpu();

struct Target {
    std::string name;
    Backend backend;
    int64_t instruction_set = 0; // One of Highway's targets.

    friend void PrintTo(const Target &target, std::ostream *out) { *out << target.name; }
};

// The reference is among all targets, but not among the fast ones.
std::vector<Target> fast_targets();
std::vector<Target> all_targets();

class TargetTest : public testing::TestWithParam<Target> {
protected:
    void SetUp() override;
    void TearDown() override;

    // `options` with this target's back end.
    [[nodiscard]] static std::string on_target(const std::string &options);
    [[nodiscard]] static std::shared_ptr<BufferPool> open_pool();
};

} // namespace bw::test

#define BW_TEST_ON(targets, Suite)                                                                 \
    class Suite : public bw::test::TargetTest {};                                                  \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(bw::test::targets()),                      \
                             testing::PrintToStringParamName())
