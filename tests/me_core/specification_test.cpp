// The reference against arithmetic done here from the definitions, with none of its code.
#include "media/scenes.hpp"
#include "tests/harness/fields.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <map>
#include <set>

namespace bw::test {
namespace {

const std::string kExhaustive = "backend=reference:search=full:goal=coding:subpel=1:";

int exp_golomb_bits(int value) {
    int bits = 1;
    for (int code = value > 0 ? 2 * value : 1 - 2 * value; code > 1; code /= 2)
        bits += 2;
    return bits;
}

// ITU-T H.265, 8.5.3.3.3.1 and the default weighted prediction of 8.5.3.3.4.2, case by case.
int predicted_sample(const TestPicture &reference, int x, int y, bw_vector mv) {
    constexpr int kFilters[4][8] = {{},
                                    {-1, 4, -10, 58, 17, -5, 1, 0},
                                    {-1, 4, -11, 40, 40, -11, 4, -1},
                                    {0, 1, -5, 17, 58, -10, 4, -1}};
    const auto filter = [&](int fraction, const auto &sample) {
        int sum = 0;
        for (int i = 0; i < 8; ++i)
            sum += kFilters[fraction][i] * sample(i - 3);
        return sum;
    };
    const int depth = reference.view().bit_depth;
    const int shift1 = std::min(4, depth - 8);
    x += mv.x >> 2;
    y += mv.y >> 2;
    const auto along_row = [&](int dy) {
        return filter(mv.x & 3, [&](int dx) { return reference.at(x + dx, y + dy); }) >> shift1;
    };
    int value = reference.at(x, y) << (14 - depth);
    if ((mv.x & 3) && (mv.y & 3))
        value = filter(mv.y & 3, along_row) >> 6;
    else if (mv.x & 3)
        value = along_row(0);
    else if (mv.y & 3)
        value = filter(mv.y & 3, [&](int dy) { return reference.at(x, y + dy); }) >> shift1;
    return std::clamp((value + (1 << (13 - depth))) >> (14 - depth), 0, (1 << depth) - 1);
}

// A block that reaches the picture's edge is taken to reach the padded edge.
int64_t distortion(std::string_view metric, const TestPicture &current,
                   const TestPicture &reference, const bw_block &block, bw_vector mv) {
    const auto end = [](int start, int length, int side) {
        return start + length == side ? (side + 7) / 8 * 8 : start + length;
    };
    const auto difference = [&](int x, int y) -> int64_t {
        return current.at(x, y) - predicted_sample(reference, x, y, mv);
    };
    int64_t sum = 0;
    for (int y = block.y; y < end(block.y, block.height, current.view().height); ++y) {
        for (int x = block.x; x < end(block.x, block.width, current.view().width); ++x) {
            if (metric != "satd") {
                sum += metric == "sad" ? std::abs(difference(x, y))
                                       : difference(x, y) * difference(x, y);
                continue;
            }
            int64_t coefficient = 0; // Number (x % 4, y % 4) of this pixel's 4x4 block.
            for (unsigned i = 0; i < 16; ++i) {
                const int sign = std::popcount(i & (y % 4 * 4 + x % 4)) % 2 ? -1 : 1;
                coefficient += sign * difference(x / 4 * 4 + int(i % 4), y / 4 * 4 + int(i / 4));
            }
            sum += std::abs(coefficient);
        }
    }
    return metric == "satd" ? sum / 2 : sum;
}

TEST(Specification, AWholeCtuHas593PusOfHevcsShapes) {
    const TestPicture picture({64, 64}, flat(0));
    const auto field = estimate(kExhaustive + "range=1:dump_pus=all", picture, picture);
    std::map<std::string, std::set<std::array<int, 4>>> in_first_16x16;
    std::map<int, int> by_cu_size;
    for (const bw_block &block : field) {
        ++by_cu_size[block.cu_size];
        if (block.cu_size == 16 && block.x < 16 && block.y < 16)
            in_first_16x16[bw_part_mode_name(block.part_mode)].insert(
                {block.x, block.y, block.width, block.height});
    }
    EXPECT_EQ(by_cu_size, (std::map<int, int>{{8, 320}, {16, 208}, {32, 52}, {64, 13}}));
    EXPECT_EQ(in_first_16x16, (decltype(in_first_16x16){
                                  {"2Nx2N", {{0, 0, 16, 16}}},
                                  {"2NxN", {{0, 0, 16, 8}, {0, 8, 16, 8}}},
                                  {"Nx2N", {{0, 0, 8, 16}, {8, 0, 8, 16}}},
                                  {"2NxnU", {{0, 0, 16, 4}, {0, 4, 16, 12}}},
                                  {"2NxnD", {{0, 0, 16, 12}, {0, 12, 16, 4}}},
                                  {"nLx2N", {{0, 0, 4, 16}, {4, 0, 12, 16}}},
                                  {"nRx2N", {{0, 0, 12, 16}, {12, 0, 4, 16}}},
                              }));
}

TEST(Specification, EachPuHasTheCheapestVectorInRange) {
    for (const char *metric : {"sad", "ssd", "satd"}) {
        for (const auto &[block, depth] : {std::pair("tree", 8), std::pair("16", 10)}) {
            const Shape shape{37, 22, depth};
            const TestPicture current(shape, texture(1, depth, 1, -2));
            const TestPicture reference(
                shape, [&](int x, int y, int) { return texture(1, depth, x / 12, 0)(x, y, 0); });
            const bool squared = std::string_view(metric) == "ssd";
            const int64_t weight = (squared ? 25 : 5) << (depth - 8) * (squared ? 2 : 1);
            for (const bw_block &found :
                 estimate(kExhaustive +
                              fmt::format("range=2:dump_pus=all:rate_weight=5:metric={}:block={}",
                                          metric, block),
                          current, reference)) {
                const auto cost = [&](bw_vector mv) {
                    return distortion(metric, current, reference, found, mv) +
                           weight * (exp_golomb_bits(mv.x) + exp_golomb_bits(mv.y));
                };
                bw_vector best{0, 0};
                for (int16_t y = -8; y <= 8; y += 4)
                    for (int16_t x = -8; x <= 8; x += 4)
                        best = cost({x, y}) < cost(best) ? bw_vector{x, y} : best;
                ASSERT_EQ(std::pair(found.mv.x, found.mv.y), std::pair(best.x, best.y))
                    << describe(found);
                ASSERT_EQ(found.cost, cost(best)) << describe(found);
                ASSERT_EQ(found.distortion, distortion(metric, current, reference, found, best));
            }
        }
    }
}

TEST(Specification, TiesGoToZeroAndThenRasterOrder) {
    const auto diagonal = [](int phase) {
        return [=](int x, int y, int) { return (x + y + phase) % 3 * 100; };
    };
    const auto middle = [&](int phase) {
        const auto field = estimate(kExhaustive + "range=2:block=8:rate_weight=0",
                                    {{24, 24}, diagonal(phase)}, {{24, 24}, diagonal(0)});
        return std::pair<int, int>(field->blocks[4].mv.x / 4, field->blocks[4].mv.y / 4);
    };
    EXPECT_EQ(middle(0), std::pair(0, 0));
    EXPECT_EQ(middle(1), std::pair(0, -2));
}

TEST(Specification, LambdaFollowsQp) {
    // Two bits at round(256 * lambda) each, where lambda^2 = 0.57 * 2^((qp - 12) / 3).
    const auto cost = [](const std::string &options, int depth) {
        const TestPicture picture({8, 8, depth}, flat(0));
        return estimate(kExhaustive + "range=1:" + options, picture, picture)->blocks[0].cost;
    };
    EXPECT_EQ(cost("qp=12", 8), 2);
    EXPECT_EQ(cost("", 8), 9);    // 2 * 4.2708
    EXPECT_EQ(cost("", 12), 137); // 2 * 4.2708 * 16
    EXPECT_EQ(cost("", 16), 137); // Searched at 12 bits.
    EXPECT_EQ(cost("qp=51", 8), 137);
    EXPECT_EQ(cost("metric=ssd", 8), 36);   // 2 * 18.24
    EXPECT_EQ(cost("metric=ssd", 10), 584); // 2 * 18.24 * 16
}

// The cheapest way to code a CU, from the costs of all PUs by (x, y, CU size) and mode.
using ModeCosts = std::map<std::array<int, 3>, std::map<int, uint64_t>>;
uint64_t cheapest(const ModeCosts &costs, int x, int y, int size) { // NOLINT(misc-no-recursion)
    uint64_t best = 0;
    for (int child = 0; child < 4 && size > 8; ++child)
        best += cheapest(costs, x + child % 2 * size / 2, y + child / 2 * size / 2, size / 2);
    if (const auto cu = costs.find({x, y, size}); cu != costs.end()) {
        best = size > 8 ? best : UINT64_MAX;
        for (const auto &[mode, cost] : cu->second)
            best = std::min(best, cost);
    }
    return best;
}

TEST(Specification, TheChosenPartitionIsTheCheapestForBothDirections) {
    std::vector<TestPicture> frames;
    for (const int frame : {-1, 0, 1})
        frames.emplace_back(Shape{104, 88}, [=](int x, int y, int) {
            const bool inside = std::hypot(x - 50 - 2 * frame, y - 40) < 29;
            return inside ? texture(1, 8, -2 * frame, 0)(x, y, 0)
                          : texture(2, 8, 0, frame)(x, y, 0);
        });
    const auto fields = run_stream(kExhaustive + "range=3:dir=both:dump_pus=all:qp=20", frames);
    ModeCosts costs;
    uint64_t chosen = 0;
    std::set<int> modes;
    for (const bw_block &block : fields[1]) {
        const int size = block.cu_size;
        costs[{block.x / size * size, block.y / size * size, size}][block.part_mode] += block.cost;
        chosen += block.chosen ? block.cost : 0;
        modes.insert(block.chosen ? block.part_mode : 0);
    }
    uint64_t least = 0;
    for (int ctu = 0; ctu < 4; ++ctu)
        least += cheapest(costs, ctu % 2 * 64, ctu / 2 * 64, 64);
    EXPECT_EQ(chosen, least);
    EXPECT_GE(modes.size(), 6U);
    EXPECT_TRUE(tiles_the_picture(fields[1], -1));
    EXPECT_TRUE(tiles_the_picture(fields[1], 1));
}

TEST(Specification, EveryFractionIsFoundAndInterpolatedAsHevcDoes) {
    for (const int depth : {8, 10, 12}) {
        const Shape shape{24, 16, depth};
        const TestPicture reference(shape, texture(5, depth));
        for (int fraction = 0; fraction < 16; ++fraction) {
            const bw_vector mv{static_cast<int16_t>(fraction % 4 - 8),
                               static_cast<int16_t>(fraction / 4 + 4)};
            const TestPicture current(
                shape, [&](int x, int y, int) { return predicted_sample(reference, x, y, mv); });
            const auto field = estimate(kExhaustive + "range=4:block=32:subpel=4:rate_weight=0",
                                        current, reference);
            const bw_block &block = field->blocks[0];
            EXPECT_EQ(std::tuple(block.mv.x, block.mv.y, block.distortion),
                      std::tuple(mv.x, mv.y, 0U));
        }
    }
}

TEST(Specification, FractionalDistortionClipsLikeHevcOnHarshPictures) {
    for (const char *metric : {"sad", "ssd", "satd"}) {
        for (const int depth : {8, 12}) {
            const TestPicture current({32, 24, depth}, speckle(1, depth, 5));
            const TestPicture reference({32, 24, depth}, speckle(2, depth, 2));
            int fractional = 0;
            for (const bw_block &block :
                 estimate(kExhaustive + "range=3:subpel=4:metric=" + metric, current, reference)) {
                ASSERT_EQ(block.distortion,
                          distortion(metric, current, reference, block, block.mv));
                fractional += ((block.mv.x | block.mv.y) & 3) != 0;
            }
            EXPECT_GT(fractional, 3);
        }
    }
}

TEST(Specification, RefinedVectorsCountTheirBitsFromANeighbour) {
    const auto field = estimate(kExhaustive + "range=8:subpel=4:block=16:rate_weight=1",
                                {{64, 48}, texture(1, 8, 5, -3)}, {{64, 48}, texture(1, 8)});
    const bw_block &inner = field->blocks[6];
    EXPECT_EQ(std::tuple(inner.mv.x, inner.mv.y, inner.distortion), std::tuple(20, -12, 0U));
    EXPECT_EQ(inner.cost, 2U); // From zero it would take 11 + 9 bits.
}

TEST(Specification, RgbAndDeepSamplesAreSearchedOnTheDocumentedLuma) {
    const Shape deep_bgra{19, 9, 16, BW_FORMAT_BGRA};
    const Pattern colours = speckle(1, 16, 1000);
    const TestPicture luma({19, 9, 12}, [&](int x, int y, int) {
        return (77 * colours(x, y, 0) + 150 * colours(x, y, 1) + 29 * colours(x, y, 2) + 128) >>
               8 >> 4;
    });
    EXPECT_EQ(estimate(kExhaustive + "range=1", {deep_bgra, colours}, luma)->mean_distortion, 0);

    const TestPicture p010({19, 9, 10, BW_FORMAT_NV12, 6}, flat(1000));
    EXPECT_EQ(estimate(kExhaustive + "range=1:block=8", p010, {{19, 9, 10}, flat(1)})
                  ->blocks[0]
                  .distortion,
              64U * 999);
}

class OnAScene : public testing::Test {
protected:
    static blockwarp::Field search(const media::Scene &scene, const std::string &options) {
        const media::Plane current = scene.render(0).gray();
        const media::Plane reference = scene.render(1).gray();
        const auto view = [](const media::Plane &plane) {
            return blockwarp::gray_image(plane.samples.data(), plane.size.width, plane.size.height,
                                         plane.size.width);
        };
        return blockwarp::MotionEstimator(kExhaustive + options)
            .estimate(view(current), view(reference));
    }
};

TEST_F(OnAScene, APanIsCodedAsWholeCtus) {
    int whole = 0;
    for (const bw_block &block : search(media::pan({448, 256}, {5, -3}), "range=6")) {
        const bool inner = block.x >= 64 && block.x < 384 && block.y >= 64 && block.y < 192;
        whole += inner && block.width == 64 && block.height == 64 && block.mv.x == 20 &&
                 block.mv.y == -12;
    }
    EXPECT_EQ(whole, 10);
}

TEST_F(OnAScene, TheTreeSplitsAlongAnObjectsEdge) {
    // The disc's radius is 96.
    int small_on_edge = 0;
    int small = 0;
    for (const bw_block &block : search(media::moving_object({384, 384}, {4, 2}), "range=5")) {
        const double from_centre =
            std::hypot(block.x + block.width / 2 - 192, block.y + block.height / 2 - 192);
        small += block.cu_size <= 16;
        small_on_edge += block.cu_size <= 16 && std::abs(from_centre - 96) < 24;
    }
    EXPECT_GT(small, 60);
    EXPECT_GT(small_on_edge, small * 9 / 10);
}

TEST_F(OnAScene, TheSampleScenesKnownMotionIsFound) {
    const media::Scene scene = media::landscape({480, 270});
    const media::Flow truth = scene.flow(0, 1);
    const std::vector<float> found = search(scene, "range=6:subpel=4:qp=12").flow();
    int visible = 0;
    int moving = 0;
    int right = 0;
    for (std::size_t i = 0; i < truth.vectors.size(); ++i) {
        const media::Point error = media::Point{found[2 * i], found[2 * i + 1]} - truth.vectors[i];
        visible += truth.visible[i];
        moving += truth.visible[i] && length(truth.vectors[i]) > 0.5;
        right += truth.visible[i] && length(error) <= 0.5;
    }
    EXPECT_GT(moving, visible / 3);
    EXPECT_GT(right, visible * 9 / 10);
}

} // namespace
} // namespace bw::test
