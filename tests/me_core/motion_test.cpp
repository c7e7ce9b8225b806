// Flow, the camera's motion and the cut score, as a filter gets them on the device.
#include "me_core/motion.hpp"
#include "runtime/device_options.hpp"
#include "runtime/filter/engine.hpp"
#include "tests/harness/pictures.hpp"
#include "tests/harness/targets.hpp"

#include <algorithm>

namespace bw::test {
namespace {

using Plan = std::function<void(Batch &, const Window<Frame> &)>;

constexpr Shape kShape{192, 128};

// Its plan is the test's.
class Probe final : public Filter {
public:
    static inline Plan plan;
    static inline Timing wanted;

    explicit Probe(const OptionValues & /*values*/) {}
    [[nodiscard]] Timing timing() const override { return wanted; }
    void queue(Batch &batch, const Window<Frame> &frames, int /*phase*/,
               const FilterTarget & /*target*/) const override {
        plan(batch, frames);
    }
};

const OptionTable &options() {
    static const OptionTable table(with_device_options({}));
    return table;
}

void probe(const std::shared_ptr<BufferPool> &pool, Timing timing,
           const std::vector<Pattern> &frames, Plan plan) {
    Probe::wanted = timing;
    Probe::plan = std::move(plan);
    const FilterType type{"probe", "", options, make_filter<Probe>};
    FilterEngine engine(type, {options(), ""}, pool);
    std::size_t results = 0;
    const auto receive = [&] {
        while (engine.receive())
            ++results;
    };
    for (const Pattern &pattern : frames) {
        ASSERT_TRUE(engine.send({{}, Image(TestPicture(kShape, pattern).view())}));
        receive();
    }
    engine.end();
    receive();
    EXPECT_EQ(results, frames.size());
}

template <class T>
std::vector<T> download(const Batch &batch, const T *values, std::size_t count = 1) {
    std::vector<T> copy(count);
    batch.queue().copy_bytes(copy.data(), values, count * sizeof(T));
    batch.queue().finish();
    return copy;
}

me::Flow flow_between(Batch &batch, const Frame &current, const Frame &reference) {
    const me::ViewPair pair{{current}, {reference}};
    return me::flows_between(batch, {&pair, 1})[0];
}

// Each frame shows what lay 3 pixels to the right, and 1 above, in the one before.
std::vector<Pattern> pan(int count) {
    std::vector<Pattern> frames;
    frames.reserve(count);
    for (int time = 0; time < count; ++time)
        frames.push_back(texture(1, 8, 3 * time, -time));
    return frames;
}

BW_TEST_ON(all_targets, MotionResults);

TEST_P(MotionResults, FlowIsTheTrueMotionBetweenAnyTwoFramesOfAWindow) {
    probe(open_pool(), {.reach = {2, 1}}, pan(4), [](Batch &batch, const Window<Frame> &frames) {
        for (int other = frames.first(); other < frames.last(); ++other) {
            const int apart = frames.last() - other;
            const me::Flow flow = flow_between(batch, frames[other], frames[frames.last()]);
            ASSERT_EQ(flow.columns, kShape.width / 4);
            ASSERT_EQ(flow.rows, kShape.height / 4);
            const auto vectors =
                download(batch, flow.vectors, std::size_t{1} * flow.columns * flow.rows);
            const auto right = std::ranges::count_if(vectors, [&](me::Vector vector) {
                return me::vector_distance(vector, me::make_vector(-3 * apart * me::kFlowUnit,
                                                                   apart * me::kFlowUnit)) <= 4;
            });
            EXPECT_GT(right, std::ssize(vectors) * 9 / 10) << apart << " frames apart";
        }
    });
}

TEST_P(MotionResults, ALaterWindowGetsTheFlowThatAnEarlierOneMade) {
    std::map<int64_t, const me::Vector *> made;
    probe(open_pool(), {.reach = {1, 1}}, pan(4), [&](Batch &batch, const Window<Frame> &frames) {
        if (frames.last() > 0)
            made[frames[0].number] = flow_between(batch, frames[0], frames[1]).vectors;
        if (frames.first() < 0) {
            EXPECT_EQ(flow_between(batch, frames[-1], frames[0]).vectors,
                      made.at(frames[-1].number));
        }
    });
}

TEST_P(MotionResults, TheCameraAndTheCutScoreOutlastThePictures) {
    std::vector<Pattern> frames = pan(4);
    frames.push_back(texture(2, 8));
    const Timing timing{.reach = {3, 1}, .earlier_pictures = 0};
    probe(open_pool(), timing, frames, [](Batch &batch, const Window<Frame> &window) {
        for (int first = window.first(); first < window.last(); ++first) {
            const Frame &ours = window[first];
            const Frame &next = window[first + 1];
            EXPECT_EQ(ours.pixels == nullptr, first < 0);
            const int score = download(batch, me::cut_score_between(batch, ours, next))[0];
            EXPECT_EQ(score > me::kFullCutScore / 2, next.number == 4) << score;
            const me::Camera camera =
                download(batch, me::camera_between(batch, {{ours}, {next}}))[0];
            if (next.number < 4) {
                EXPECT_NEAR(std::ldexp(camera.centre[0], -me::kCameraBits), -3, 0.25);
                EXPECT_NEAR(std::ldexp(camera.centre[1], -me::kCameraBits), 1, 0.25);
            }
        }
    });
}

} // namespace
} // namespace bw::test
