// Runs streams and compares motion fields.
#pragma once

#include "tests/harness/pictures.hpp"

#include <blockwarp/blockwarp.hpp>

#include <gtest/gtest.h>

#include <span>

namespace bw::test {

// Frame n is shown at n / 25 seconds.
std::vector<blockwarp::Field> run_stream(const std::string &options,
                                         std::span<const TestPicture> frames);

blockwarp::Field estimate(const std::string &options, const TestPicture &current,
                          const TestPicture &reference);

struct DensePlanes {
    std::vector<float> x, y, confidence;

    bool operator==(const DensePlanes &) const = default;
};

DensePlanes dense_flow(const std::string &options, const TestPicture &current,
                       const TestPicture &reference);

std::string describe(const bw_block &block);

testing::AssertionResult same_field(const blockwarp::Field &actual,
                                    const blockwarp::Field &expected);

// Whether the chosen blocks with references in `direction` cover each pixel once.
testing::AssertionResult tiles_the_picture(const blockwarp::Field &field, int direction);

// What `call` throws, as "status: message"; empty if nothing.
std::string error_of(const std::function<void()> &call);

} // namespace bw::test
