// What the tests of oil paint share.
#pragma once

#include "tests/harness/planes.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace bw::test {

// A target that has not been painted, so that a sample which is left out shows.
inline TestPicture blank(Shape shape) {
    return {shape, speckle(99, shape.depth, 200)};
}

inline TestPicture painted(const blockwarp::OilPainter &painter, Shape shape,
                           const Pattern &pattern) {
    TestPicture target = blank(shape);
    painter.paint(TestPicture(shape, pattern).view(), target.view());
    return target;
}

inline TestPicture painted(const std::string &options, Shape shape, const Pattern &pattern) {
    return painted(blockwarp::OilPainter(options), shape, pattern);
}

// Alpha and the gaps between rows count too.
inline testing::AssertionResult same_bytes(const TestPicture &actual, const TestPicture &expected) {
    const std::vector<uint8_t> ours = bytes_of(actual);
    const std::vector<uint8_t> theirs = bytes_of(expected);
    if (ours == theirs)
        return testing::AssertionSuccess();
    const bw_image &view = actual.view();
    return testing::AssertionFailure() << fmt::format(
               "byte {} differs in {}x{}, format {}, {} bits, stride {}",
               std::ranges::mismatch(ours, theirs).in1 - ours.begin(), view.width, view.height,
               static_cast<int>(view.format), view.bit_depth, view.strides[0]);
}

} // namespace bw::test
