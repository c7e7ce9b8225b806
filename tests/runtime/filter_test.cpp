// The filter contract, with two small filters: one has a window, and one sets the rate.
#include "runtime/device_options.hpp"
#include "runtime/filter/engine.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"
#include "tests/painterly/painting.hpp"
#include "tests/runtime/passes.h"

#include <gmock/gmock.h>

namespace bw::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Mixes the frame before, the current frame and the one after. At an end the current one stands in.
void queue_mix(Batch &batch, const Window<Frame> &frames, std::array<int, 3> weights,
               const Image &target) {
    for (int index = 0; index < target.component_count(); ++index) {
        MixPass pass{{1, target.component(index).height}};
        pass.target = target.component(index);
        for (int i = 0; i < 3; ++i) {
            const Frame &frame = frames[std::clamp(i - 1, frames.first(), frames.last())];
            pass.sources[i] = frame.read(batch).component(index);
            pass.weights[i] = weights[i];
        }
        run(batch, pass);
    }
}

const OptionTable &options() {
    static const OptionTable table(with_device_options(
        {adjustable({"weight", BW_OPTION_INTEGER, "1", "of the current frame", 1, 9}),
         {"fps", BW_OPTION_RATE, "50", "results a second", 0.001, 1000}}));
    return table;
}

class Average final : public Filter {
public:
    explicit Average(const OptionValues &values) : weight_(values.integer("weight")) {}
    [[nodiscard]] Timing timing() const override { return {.reach = {1, 1}}; }
    void queue(Batch &batch, const Window<Frame> &frames, int /*phase*/,
               const FilterTarget &target) const override {
        queue_mix(batch, frames, {1, weight_, 1}, target.image);
    }

private:
    int weight_;
};

class Crossfade final : public Filter {
public:
    explicit Crossfade(const OptionValues &values) : rate_(values.rate("fps")) {}
    [[nodiscard]] Timing timing() const override { return {.rate = rate_}; }
    void queue(Batch &batch, const Window<Frame> &frames, int phase,
               const FilterTarget &target) const override {
        queue_mix(batch, frames, {0, kFullPhase - phase, phase}, target.image);
    }

private:
    bw_rational rate_;
};

const FilterType kAverage{"average", "", options, make_filter<Average>};
const FilterType kCrossfade{"crossfade", "", options, make_filter<Crossfade>};

// A flat picture, so that one number tells which frames a result was made from.
struct Flat {
    int value;
    int64_t pts = 0, duration = 0;
    int width = 20;
};

struct Outcome {
    std::vector<int> values;
    std::vector<int64_t> times, sources;

    void add(const bw_frame &result) {
        const Row samples = samples_of(*result.image);
        EXPECT_THAT(samples, testing::Each(samples[0]));
        values.push_back(samples[0]);
        times.push_back(result.pts);
        sources.push_back(result.source);
    }
};

class Filters : public TargetTest {
protected:
    static FilterEngine open(const FilterType &type, const std::string &text = "") {
        return {type, {options(), text}, open_pool()};
    }

    void send(FilterEngine &engine, Flat frame, bw_rational time_base = {1, 25}) {
        const TestPicture picture({frame.width, 6}, flat(frame.value));
        ASSERT_TRUE(
            engine.send({{.pts = frame.pts, .duration = frame.duration, .time_base = time_base},
                         Image(picture.view())}));
        receive(engine);
    }

    void receive(FilterEngine &engine) {
        while (const auto result = engine.receive())
            outcome_.add(*result);
    }

    Outcome drain(FilterEngine &engine) {
        engine.end();
        receive(engine);
        EXPECT_TRUE(engine.is_drained());
        return std::exchange(outcome_, {});
    }

    Outcome filter(FilterEngine engine, const std::vector<Flat> &frames,
                   bw_rational time_base = {1, 25}) {
        for (const Flat frame : frames)
            send(engine, frame, time_base);
        return drain(engine);
    }

    Outcome outcome_;
};

INSTANTIATE_TEST_SUITE_P(, Filters, testing::ValuesIn(all_targets()),
                         testing::PrintToStringParamName());

TEST_P(Filters, AWindowReachesBothWaysAtAnyDepth) {
    for (const char *depth : {"async_depth=1", "async_depth=3", "async_depth=16"}) {
        const Outcome outcome = filter(open(kAverage, depth), {{0, 7}, {30, 5}, {90}, {240, -2}});
        EXPECT_THAT(outcome.values, ElementsAre(10, 40, 120, 190));
        EXPECT_THAT(outcome.times, ElementsAre(7, 5, 0, -2));
        EXPECT_THAT(outcome.sources, ElementsAre(0, 1, 2, 3));
    }
}

TEST_P(Filters, EveryComponentOfADeepPictureIsFiltered) {
    constexpr Shape kShape{37, 21, 10, BW_FORMAT_NV12, 6};
    FilterEngine engine = open(kAverage);
    std::vector<TestPicture> pictures;
    for (const int seed : {1, 2, 3})
        ASSERT_TRUE(
            engine.send({{}, Image(pictures.emplace_back(kShape, texture(seed, 10)).view())}));
    engine.end();
    engine.receive();
    const auto middle = engine.receive();
    for (int index = 0; index < 3; ++index) {
        Row expected = samples_of(pictures[0].view(), index);
        const Row second = samples_of(pictures[1].view(), index);
        const Row third = samples_of(pictures[2].view(), index);
        for (std::size_t i = 0; i < expected.size(); ++i)
            expected[i] = (expected[i] + second[i] + third[i]) / 3;
        EXPECT_EQ(samples_of(*middle->image, index), expected);
    }
}

TEST_P(Filters, AWindowEndsAtAChangeOfSizeAndAtTheEndOfAStream) {
    FilterEngine engine = open(kAverage);
    for (const Flat frame : {Flat{0}, {30}, {200, 0, 0, 24}, {60}})
        send(engine, frame);
    EXPECT_THAT(drain(engine).values, ElementsAre(10, 20, 200, 60));
    send(engine, {3});
    const Outcome second = drain(engine);
    EXPECT_THAT(second.values, ElementsAre(3));
    EXPECT_THAT(second.sources, ElementsAre(4));
}

TEST_P(Filters, AnAdjustmentHoldsFromTheNextFrameSent) {
    FilterEngine engine = open(kAverage);
    send(engine, {0});
    send(engine, {120});
    engine.adjust("weight=2");
    EXPECT_THAT(error_of([&] { engine.adjust("weight=9:fps=1"); }), HasSubstr("fps"));
    send(engine, {0});
    EXPECT_THAT(drain(engine).values, ElementsAre(40, 40, 30));
}

TEST_P(Filters, AHigherRateGivesMoreFramesAndKeepsTheLength) {
    const Outcome outcome =
        filter(open(kCrossfade, "fps=100:async_depth=2"), {{0, 0}, {80, 1}, {40, 2}});
    EXPECT_THAT(outcome.values, ElementsAre(0, 20, 40, 60, 80, 70, 60, 50, 40, 40, 40, 40));
    EXPECT_THAT(outcome.times, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
    EXPECT_THAT(outcome.sources, ElementsAre(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2));
}

TEST_P(Filters, ALowerRateSkipsFrames) {
    const Outcome outcome =
        filter(open(kCrossfade, "fps=10"), {{0, 0}, {1, 1}, {20, 2}, {40, 3}, {4, 4}, {5, 5}});
    EXPECT_THAT(outcome.values, ElementsAre(0, 30, 5));
    EXPECT_THAT(outcome.sources, ElementsAre(0, 2, 5));
}

TEST_P(Filters, UnevenTimesSetThePhaseAndTheLastDurationSetsTheEnd) {
    const Outcome outcome = filter(open(kCrossfade, "fps=25"), {{0, -1}, {80, 3}, {9, 4, 2}});
    EXPECT_THAT(outcome.values, ElementsAre(0, 20, 40, 60, 80, 9, 9));
    EXPECT_THAT(outcome.times, ElementsAre(-1, 0, 1, 2, 3, 4, 5));
}

TEST_P(Filters, TimesDoNotDriftAfterAYear) {
    constexpr int64_t kFrame = 1'000'000'000;
    const Outcome outcome = filter(open(kCrossfade, "fps=60000/1001"),
                                   {{0, kFrame * 3003}, {50, (kFrame + 1) * 3003}}, {1, 90000});
    EXPECT_THAT(outcome.values, ElementsAre(0, 25, 50, 50));
    EXPECT_EQ(outcome.times.at(0), 2 * kFrame);
}

TEST_P(Filters, AFrameWithABadTimeIsRefusedAndTheStreamGoesOn) {
    FilterEngine engine = open(kCrossfade);
    send(engine, {0, 1});
    EXPECT_THAT(error_of([&] { send(engine, {9, 1}); }), HasSubstr("pts=1 follows pts=1"));
    EXPECT_THAT(error_of([&] { send(engine, {9, 2}, {0, 0}); }), HasSubstr("time_base=0/0"));
    EXPECT_THAT(error_of([&] { send(engine, {9, INT64_MAX}); }), HasSubstr("not a frame's time"));
    send(engine, {10, 2});
    EXPECT_THAT(drain(engine).values, ElementsAre(0, 5, 10, 10));
}

TEST_P(Filters, ResultsInAnyOrderAreThoseOfAStream) {
    Dice dice(1);
    std::vector<Flat> frames;
    std::vector<TestPicture> pictures;
    pictures.reserve(20);
    for (int time = 0; time < 20; ++time)
        pictures.emplace_back(Shape{20, 6},
                              flat(frames.emplace_back(Flat{dice.roll(0, 255), time}).value));

    for (const auto &[type, text] :
         {std::pair{&kAverage, ""}, {&kCrossfade, "fps=60"}, {&kCrossfade, "fps=7"}}) {
        const Outcome expected = filter(open(*type, text), frames);
        FilterEngine engine = open(*type, text);
        for (int request = 0; request < 100; ++request) {
            const int number = dice.roll(0, static_cast<int>(expected.values.size()) - 1);
            const auto [first, last] = engine.needs(number, {25, 1});
            std::vector<FilterInput> inputs;
            for (int64_t n = std::max<int64_t>(first, 0); n <= last && n < std::ssize(frames); ++n)
                inputs.push_back(
                    {{.pts = n, .time_base = {1, 25}, .source = n}, Image(pictures[n].view())});
            const auto pending = engine.render(number, inputs);
            pending.batch.wait();
            ASSERT_EQ(samples_of(*pending.result->image)[0], expected.values[number]) << number;
            ASSERT_EQ(pending.result->source, expected.sources[number]);
        }
    }
}

TEST_P(Filters, ARequestWithTheWrongFramesIsRefused) {
    const TestPicture picture({20, 6}, flat(0));
    FilterEngine engine = open(kAverage);
    const auto render = [&](int64_t number, std::initializer_list<int64_t> sources) {
        std::vector<FilterInput> inputs;
        for (const int64_t source : sources)
            inputs.push_back({{.source = source}, Image(picture.view())});
        return error_of([&] { engine.render(number, inputs); });
    };
    EXPECT_THAT(render(5, {}), HasSubstr("falls on none of the 0 frames"));
    EXPECT_THAT(render(5, {2, 3, 4}), HasSubstr("falls on none of the 3 frames"));
    EXPECT_THAT(render(5, {3, 5, 6}), HasSubstr("frame 5 follows frame 3"));
}

TEST(RateOptions, AreExactFractions) {
    const auto rate = [](const std::string &text) {
        const auto [num, den] = OptionValues(options(), "fps=" + text).rate("fps");
        return std::pair(num, den);
    };
    EXPECT_EQ(rate("60"), std::pair(60, 1));
    EXPECT_EQ(rate("12.5"), std::pair(25, 2));
    EXPECT_EQ(rate("29.97"), std::pair(2997, 100));
    EXPECT_EQ(rate("23.976024"), std::pair(2997003, 125000));
    EXPECT_EQ(rate("59.94005994005994"), std::pair(60000, 1001));
    EXPECT_EQ(rate("0.3333333333333333"), std::pair(1, 3));
    EXPECT_EQ(rate("120000/2002"), std::pair(60000, 1001));
    for (const char *bad : {"0", "-5", "1/0", "2000", "fast", "1/2/3", "nan"})
        EXPECT_THAT(error_of([&] { rate(bad); }), HasSubstr("fps")) << bad;
}

} // namespace
} // namespace bw::test
