// What holds for all three filters: the same bits everywhere, in every format and at any size.
#include "tests/harness/targets.hpp"
#include "tests/temporal/reel.hpp"

namespace bw::test {
namespace {

BW_TEST_ON(fast_targets, TemporalBackends);

struct Use {
    std::string filter, options;
};

const std::vector<Use> kDefaults{{"denoise", ""}, {"interpolate", "fps=50"}, {"stabilize", ""}};

// A square crosses a noisy view that shakes. Frame 3 repeats frame 2, and frame 5 begins a shot.
Film busy_film(int depth) {
    return [=](int frame) -> Pattern {
        const int time = frame == 3 ? 2 : frame;
        return [=](int x, int y, int i) {
            const bool is_square = std::abs(x - 20 - 7 * time) < 12 && std::abs(y - 20) < 12;
            const double value =
                is_square ? scenery(x - 7 * time, y, 9 + i)
                          : scenery(x + 1.3 * (time % 2), y + 0.6 * time, i + 4 * (time >= 5));
            return quantised(value + 5 * grain(x, y, 4 * time + i), depth);
        };
    };
}

void expect_the_references_bits(const Use &use, const std::string &options, const Reel &reel) {
    EXPECT_TRUE(filtered(use.filter, options, reel) ==
                filtered(use.filter, use.options + ":backend=reference", reel))
        << fmt::format("{}={} on {}x{}, format {}, {} bits", use.filter, use.options,
                       reel.shape.width, reel.shape.height, static_cast<int>(reel.shape.format),
                       reel.shape.depth);
}

TEST_P(TemporalBackends, OptionsGiveTheReferencesBits) {
    for (const Use &use : {Use{"denoise", "radius=2"},
                           {"denoise", "preset=fast:radius=8:strength=4:chroma=0.3"},
                           {"denoise", "sigma=50:radius=0"},
                           {"interpolate", "fps=60"},
                           {"interpolate", "fps=40:repeats=skip:scd=none"},
                           {"interpolate", "fps=60:mi_mode=blend"},
                           {"stabilize", "smoothing=2:keep=0.98"},
                           {"stabilize", "smoothing=120:keep=0.5"}})
        expect_the_references_bits(use, on_target(use.options),
                                   {{90, 50, 8, BW_FORMAT_YUV420}, 7, busy_film(8)});
}

TEST_P(TemporalBackends, FormatsGiveTheReferencesBits) {
    for (const Use &use : kDefaults) {
        for (const Reel &reel :
             {Reel{{45, 37, 16, BW_FORMAT_RGBA}, 3, busy_film(16), {}, BW_ALPHA_STRAIGHT},
              {{46, 38, 10, BW_FORMAT_NV12, 6, true}, 3, busy_film(10), BW_FIELD_ORDER_TOP_FIRST},
              {{33, 21, 12, BW_FORMAT_YUV410}, 3, busy_film(12)},
              {{1, 1, 8, BW_FORMAT_YUV420}, 3, busy_film(8), BW_FIELD_ORDER_BOTTOM_FIRST},
              {{40, 24, 16}, 3, [](int time) { return speckle(time, 16, 2); }}})
            expect_the_references_bits(use, on_target(use.options), reel);
    }
}

// The camera's search skips the finest level of such a picture.
TEST_P(TemporalBackends, ALargePictureGivesTheReferencesBits) {
    const Use use{"stabilize", "smoothing=2"};
    expect_the_references_bits(
        use, on_target(use.options),
        {{361, 363}, 3, [](int time) { return texture(1, 8, 7 * (time % 2), time); }});
}

TEST(Temporal, AFlatClipStaysFlatToItsEdgesAtAnySize) {
    const Film film = [](int) { return [](int, int, int i) { return 60 + 50 * i; }; };
    for (const Use &use : kDefaults) {
        for (const auto &[width, height] : {std::pair{1, 1}, {2, 3}, {7, 70}, {67, 5}, {33, 17}}) {
            for (const auto order : {BW_FIELD_ORDER_PROGRESSIVE, BW_FIELD_ORDER_TOP_FIRST}) {
                const Reel reel{
                    {width, height, 8, BW_FORMAT_YUV420}, 2, film, order, BW_ALPHA_STRAIGHT};
                for (const Shown &result : filtered(use.filter, use.options, reel))
                    EXPECT_EQ(result.planes, frame_of(reel, 0).planes) << use.filter;
            }
        }
    }
}

TEST(Temporal, DepthsAgreeWithinAStep) {
    for (const Use &use : kDefaults) {
        const auto at = [&](int depth) {
            const Film film = [=](int time) -> Pattern {
                return [=, shallow = pan(1.5, 4)(time)](int x, int y, int i) {
                    return shallow(x, y, i) << (depth - 8);
                };
            };
            return filtered(use.filter, use.options, {{96, 64, depth}, 4, film})[1].planes[0];
        };
        const Row shallow = at(8);
        for (const int depth : {10, 16})
            EXPECT_LT(distance(shallow, at(depth), std::ldexp(1, 8 - depth)), 0.6) << use.filter;
    }
}

TEST(Temporal, OneShotHasNoSayInTheNext) {
    for (const Use &use : kDefaults) {
        const auto second_shot = [&](int seed) {
            const Film film = spliced(pan(seed, 3, 8, seed), 4, pan(-1, 3, 8, 7));
            const std::vector all = filtered(use.filter, use.options, {{160, 96}, 8, film});
            return std::vector(all.begin() + std::ssize(all) / 2, all.end());
        };
        EXPECT_TRUE(second_shot(1) == second_shot(3)) << use.filter;
    }
}

TEST(Temporal, TwoFlatFieldsStayApart) {
    const Film film = [](int) {
        return [](int, int y, int i) { return 90 + 9 * i + 5 * (y % 2); };
    };
    const Reel reel{{40, 28, 8, BW_FORMAT_YUV420}, 3, film, BW_FIELD_ORDER_TOP_FIRST};
    for (const Use &use : {Use{"denoise", "sigma=20"}, kDefaults[1], kDefaults[2]})
        EXPECT_EQ(filtered(use.filter, use.options, reel)[1].planes, frame_of(reel, 0).planes)
            << use.filter;
}

} // namespace
} // namespace bw::test
