#include "tests/harness/fields.hpp"

#include "base/error.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace bw::test {

std::vector<blockwarp::Field> run_stream(const std::string &options,
                                         std::span<const TestPicture> frames) {
    const blockwarp::MotionEstimator estimator(options);
    std::vector<blockwarp::Field> fields;
    const auto drain = [&] {
        while (auto field = estimator.receive())
            fields.push_back(std::move(*field));
    };
    for (int number = 0; const TestPicture &frame : frames) {
        estimator.send(frame.view(), number++ / 25.0);
        drain();
    }
    estimator.end_stream();
    drain();
    return fields;
}

blockwarp::Field estimate(const std::string &options, const TestPicture &current,
                          const TestPicture &reference) {
    return blockwarp::MotionEstimator(options).estimate(current.view(), reference.view());
}

DensePlanes dense_flow(const std::string &options, const TestPicture &current,
                       const TestPicture &reference) {
    const std::ptrdiff_t pixels = std::ptrdiff_t{current.view().width} * current.view().height;
    std::vector<float> vectors(2 * pixels, NAN);
    std::vector<float> confidence(pixels, NAN);
    const blockwarp::MotionEstimator engine(options);
    engine.flow(current.view(), reference.view(), vectors.data(), confidence.data());
    const auto middle = vectors.begin() + pixels;
    return {{vectors.begin(), middle}, {middle, vectors.end()}, confidence};
}

std::string describe(const bw_block &block) {
    return fmt::format("{}x{} at ({}, {}), mode {} of a CU of {}, chosen {}: vector ({}, {}) into "
                       "{}, distortion {}, cost {}, confidence {}",
                       block.width, block.height, block.x, block.y, block.part_mode, block.cu_size,
                       block.chosen, block.mv.x, block.mv.y, block.reference, block.distortion,
                       block.cost, block.confidence);
}

testing::AssertionResult same_field(const blockwarp::Field &actual,
                                    const blockwarp::Field &expected) {
    for (std::size_t i = 0; i < std::min(actual.size(), expected.size()); ++i)
        if (std::memcmp(&actual->blocks[i], &expected->blocks[i], sizeof(bw_block)) != 0)
            return testing::AssertionFailure()
                   << "block " << i << " is\n  " << describe(actual->blocks[i])
                   << "\nand should be\n  " << describe(expected->blocks[i]);
    const auto summary = [](const blockwarp::Field &field) {
        return fmt::format("{} blocks, motion {}, distortion {}, cut {}, camera {}", field.size(),
                           field->mean_motion, field->mean_distortion, field->cut_score,
                           fmt::join(field->camera, " "));
    };
    if (summary(actual) != summary(expected))
        return testing::AssertionFailure()
               << summary(actual) << "; should be " << summary(expected);
    return testing::AssertionSuccess();
}

testing::AssertionResult tiles_the_picture(const blockwarp::Field &field, int direction) {
    std::vector<int> covers(static_cast<std::size_t>(field->width) * field->height);
    for (const bw_block &block : field) {
        if (block.x + block.width > field->width || block.y + block.height > field->height ||
            block.width == 0 || block.height == 0)
            return testing::AssertionFailure() << describe(block) << " is not inside the picture";
        if (block.chosen && block.reference * direction > 0)
            for (int y = block.y; y < block.y + block.height; ++y)
                for (int x = block.x; x < block.x + block.width; ++x)
                    ++covers[y * field->width + x];
    }
    const auto wrong = std::ranges::find_if(covers, [](int count) { return count != 1; });
    if (wrong != covers.end())
        return testing::AssertionFailure()
               << "pixel " << wrong - covers.begin() << " is covered " << *wrong << " times";
    return testing::AssertionSuccess();
}

std::string error_of(const std::function<void()> &call) {
    try {
        call();
    } catch (const blockwarp::Error &error) {
        return fmt::format("{}: {}", static_cast<int>(error.status()), error.what());
    } catch (const Error &error) {
        return fmt::format("{}: {}", static_cast<int>(error.status()), error.what());
    }
    return "";
}

} // namespace bw::test
