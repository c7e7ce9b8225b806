// What the tests of oil paint share.
#pragma once

#include "tests/harness/planes.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace bw::test {

using Row = std::vector<int>;

// Of one component, row after row.
inline Row samples_of(const bw_image &view, int index = 0) {
    const Component component = Image(view).component(index);
    Row samples;
    for (int y = 0; y < component.height; ++y)
        for (int x = 0; x < component.width; ++x)
            samples.push_back(load_sample(component, x, y));
    return samples;
}

// A picture that says what its alpha is, and whether it has fields. Where the format has room for
// alpha, that is the pattern's component Image::kAlpha.
struct FramePicture {
    FramePicture(Shape shape, const Pattern &pattern, bw_alpha alpha = BW_ALPHA_STRAIGHT,
                 bw_field_order order = BW_FIELD_ORDER_PROGRESSIVE)
        : colours(shape, pattern),
          alpha_plane({shape.width, shape.height, shape.depth, BW_FORMAT_GRAY, shape.shift},
                      flat(0)),
          view(colours.view()) {
        view.alpha = alpha;
        view.field_order = order;
        view.planes[Image::kAlpha] = alpha_plane.view().planes[0];
        view.strides[Image::kAlpha] = alpha_plane.view().strides[0];
        const Image image(view);
        if (image.has_packed_alpha() || image.has_alpha_plane())
            for (int y = 0; y < shape.height; ++y)
                for (int x = 0; x < shape.width; ++x)
                    store_sample(image.component(Image::kAlpha), x, y,
                                 pattern(x, y, Image::kAlpha));
    }

    void paint(const std::string &options) { blockwarp::OilPainter(options).paint(view, view); }
    [[nodiscard]] Row samples(int index) const { return samples_of(view, index); }

    TestPicture colours, alpha_plane;
    bw_image view;
};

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
