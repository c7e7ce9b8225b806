// Encoder hints: known motion, sensible advice, the same bits everywhere, and the API's contract.
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <gmock/gmock.h>

#include <future>

namespace bw::test {
namespace {

using blockwarp::Hints;
using blockwarp::MotionEstimator;
using testing::HasSubstr;

// A slice and its pictures, on one engine.
class Slice {
public:
    Slice(const std::string &options, Shape shape, const Pattern &current)
        : engine(options), shape_(shape) {
        request.current = prepare(current);
    }

    bw_hint_reference &add(int list, const Pattern &reference) {
        return request.lists[list][request.list_lengths[list]++] = {prepare(reference), 0, 0};
    }

    [[nodiscard]] Hints hints() const {
        Hints result = engine.request_hints(request);
        result.wait();
        return result;
    }

    // Everything that the API gives, in one list.
    [[nodiscard]] std::vector<int64_t> everything() const {
        const Hints all = hints();
        std::vector<int64_t> numbers;
        for_each_cu(all, [&](const bw_cu_hint &cu, int side) {
            numbers.insert(numbers.end(), {cu.inter_cost, cu.intra_cost});
            numbers.insert(numbers.end(), std::begin(cu.trials), std::end(cu.trials));
            size_t count = 0;
            const int8_t *evidence = bw_hints_evidence(all.get(), &cu, &count);
            numbers.insert(numbers.end(), evidence, evidence + count);
            for (int list = 0; list < 2; ++list) {
                for (int pu = 0; pu < (side == 8 ? 5 : BW_MAX_PUS_PER_CU); ++pu) {
                    numbers.push_back(cu.references[pu][list]);
                    for (int place = 0; place < request.list_lengths[list]; ++place) {
                        const bw_pu_hint hint = all.pus(&cu, list, place)[pu];
                        numbers.insert(numbers.end(), {hint.mv.x, hint.mv.y, hint.cost});
                    }
                }
            }
        });
        return numbers;
    }

    void for_each_cu(const Hints &all,
                     const std::function<void(const bw_cu_hint &, int side)> &visit) const {
        for (int side = 8; side <= BW_CTU_SIZE; side *= 2)
            for (int y = 0; y < shape_.height; y += side)
                for (int x = 0; x < shape_.width; x += side)
                    if (const bw_cu_hint *cu = all.cu(x, y, side))
                        visit(*cu, side);
    }

    MotionEstimator engine;
    bw_hint_request request{.size = sizeof request, .qp = 27};

private:
    const bw_picture *prepare(const Pattern &pattern) {
        return pictures_.emplace_back(engine.prepare(TestPicture(shape_, pattern).view())).get();
    }

    Shape shape_;
    std::vector<blockwarp::Picture> pictures_;
};

// `first` where `is_first` says so, and `second` elsewhere.
Pattern either(std::function<bool(int, int)> is_first, Pattern first, Pattern second) {
    return [is_first = std::move(is_first), first = std::move(first),
            second = std::move(second)](int x, int y, int component) {
        return (is_first(x, y) ? first : second)(x, y, component);
    };
}

std::pair<int, int> vector_of(const bw_pu_hint &pu) {
    return {pu.mv.x, pu.mv.y};
}

BW_TEST_ON(fast_targets, HintsEqualTheReference);

TEST_P(HintsEqualTheReference, ForAnyListsWeightsQpsAndSize) {
    for (const uint32_t seed : {1, 2, 3, 4}) {
        const auto hints_on = [seed](const std::string &options) {
            Dice dice(seed);
            const Shape shape{dice.roll(1, 150), dice.roll(1, 90), dice.pick({8, 10, 12})};
            const auto frame = [&](int time) {
                return either([=](int x, int y) { return (2 * x + y + 9 * time) % 97 < 40; },
                              texture(seed, shape.depth, 3 * time, -time),
                              texture(seed + 9, shape.depth, -5 * time, 2 * time));
            };
            Slice slice(options + (seed == 4 ? ":search=full:range=6" : ""), shape, frame(0));
            slice.add(0, frame(-1));
            slice.add(0, frame(-2)).weight_change = dice.roll(-40, 40);
            if (seed % 2 == 1)
                slice.add(1, frame(1)).offset = dice.roll(-9, 9);
            std::vector<int8_t> qp_offsets(60);
            for (int8_t &offset : qp_offsets)
                offset = static_cast<int8_t>(dice.roll(-12, 12));
            slice.request.qp = dice.roll(0, 51);
            slice.request.qp_offsets = seed == 2 ? nullptr : qp_offsets.data();
            slice.request.square_only = seed == 2;
            slice.request.full_rdo = seed == 3;
            return slice.everything();
        };
        EXPECT_EQ(hints_on(on_target("goal=coding")), hints_on("backend=reference")) << seed;
    }
}

BW_TEST_ON(fast_targets, HintsOnAnyDevice);

TEST_P(HintsOnAnyDevice, ThreadsMayAskAtOnce) {
    Slice slice(on_target("range=16"), {136, 72}, texture(1, 8, 2, 1));
    slice.add(0, texture(1, 8));
    slice.add(1, texture(1, 8, 7, -3));
    std::array<std::future<std::vector<int64_t>>, 4> answers;
    for (auto &answer : answers)
        answer = std::async(std::launch::async, [&] { return slice.everything(); });
    const std::vector<int64_t> alone = slice.everything();
    for (auto &answer : answers)
        EXPECT_EQ(answer.get(), alone);
}

TEST_P(HintsOnAnyDevice, OutliveTheirEngineAndPictures) {
    auto slice =
        std::make_unique<Slice>(on_target("range=16"), Shape{192, 192}, texture(1, 8, 2, 1));
    slice->add(0, texture(1, 8));
    const Hints hints = slice->engine.request_hints(slice->request);
    (void)slice->engine.request_hints(slice->request); // Dropped before it is done.
    EXPECT_EQ(hints.cu(64, 64, 64), nullptr);
    slice.reset();
    hints.wait();
    EXPECT_TRUE(hints.ready());
    EXPECT_EQ(vector_of(*hints.pus(hints.cu(64, 64, 64), 0, 0)), std::pair(8, 4));
}

TEST(Hints, EachPuHasItsOwnVectorInEachReference) {
    // The top quarter of the middle CTU moves one way, and the rest another.
    Slice slice(
        "backend=cpu", {192, 192},
        either([](int, int y) { return y < 80; }, texture(1, 8, 9, 0), texture(1, 8, -4, 3)));
    slice.add(0, texture(1, 8));
    slice.add(1, texture(1, 8, 1, 1));
    const Hints hints = slice.hints();
    const bw_cu_hint *cu = hints.cu(64, 64, 64);
    EXPECT_EQ(vector_of(hints.pus(cu, 0, 0)[bw_pu_index(BW_PART_2NxnU, 0)]), std::pair(36, 0));
    EXPECT_EQ(vector_of(hints.pus(cu, 0, 0)[bw_pu_index(BW_PART_2NxnU, 1)]), std::pair(-16, 12));
    EXPECT_EQ(vector_of(hints.pus(cu, 1, 0)[bw_pu_index(BW_PART_2NxN, 1)]), std::pair(-20, 8));
    EXPECT_TRUE(cu->trials[0] & (BW_TRY_SPLIT | BW_TRY_2NxnU));
}

TEST(Hints, FindQuarterPixels) {
    const auto waves = [](double dx, double dy) -> Pattern {
        return [=](int x, int y, int) {
            return static_cast<int>(128.5 + 60 * std::sin((x + dx) / 3.1) +
                                    60 * std::sin((y + dy) / 2.7 + (x + dx) / 17));
        };
    };
    Slice slice("backend=cpu:range=4", {192, 192}, waves(1.25, -0.75));
    slice.add(0, waves(0, 0));
    const Hints hints = slice.hints();
    EXPECT_EQ(vector_of(*hints.pus(hints.cu(64, 64, 32), 0, 0)), std::pair(5, -3));
}

TEST(Hints, PickTheReferenceWhoseWeightsUndoAFade) {
    const Pattern scene = texture(1, 8);
    Slice slice("backend=cpu", {64, 64},
                [&](int x, int y, int) { return (scene(x, y, 0) + 1) / 2 + 10; });
    slice.add(0, scene);
    bw_hint_reference &weighted = slice.add(0, scene);
    weighted.weight_change = -64;
    weighted.offset = 10;
    const Hints hints = slice.hints();
    const bw_cu_hint *cu = hints.cu(0, 0, 64);
    EXPECT_EQ(cu->references[0][0], 0b10);
    // No distortion, and the two bits of a zero vector at lambda = sqrt(0.57 * 2^5).
    EXPECT_EQ(hints.pus(cu, 0, 1)->cost, 9);
}

TEST(Hints, AdviseLittleForAStillPictureAndIntraAfterACut) {
    const auto ramp = [](int x, int y, int) { return 40 + x / 2 + y / 3; };
    Slice still("backend=cpu", {192, 192}, texture(1, 8));
    still.add(0, texture(1, 8));
    EXPECT_EQ(still.hints().cu(64, 64, 64)->trials[BW_FOUND_SKIP] & (BW_TRY_WHOLE | BW_TRY_SPLIT),
              BW_TRY_WHOLE);
    EXPECT_FALSE(still.hints().cu(64, 64, 32)->trials[BW_FOUND_SKIP] & BW_TRY_INTRA);

    Slice cut("backend=cpu", {192, 192}, ramp);
    cut.add(0, speckle(1, 8, 256));
    const Hints hints = cut.hints();
    EXPECT_LT(hints.cu(64, 64, 32)->intra_cost, hints.cu(64, 64, 32)->inter_cost);
    EXPECT_TRUE(hints.cu(64, 64, 32)->trials[0] & BW_TRY_INTRA);
}

TEST(Hints, AlwaysLeaveAWayToCodeACuAndHasteRulesOutMore) {
    Slice slice(
        "backend=cpu", {136, 72},
        either([](int x, int y) { return x + y < 99; }, texture(1, 8, 3, 1), texture(2, 8)));
    slice.add(0, texture(1, 8));
    int most = std::numeric_limits<int>::max();
    for (const int haste : {-BW_MAX_HASTE, 0, BW_MAX_HASTE}) {
        slice.request.haste = haste;
        int count = 0;
        slice.for_each_cu(slice.hints(), [&](const bw_cu_hint &cu, int side) {
            EXPECT_EQ(cu.references[0][0], 1);
            for (const uint16_t trials : cu.trials) {
                EXPECT_TRUE(trials & (side == 8 ? BW_TRY_WHOLE : BW_TRY_WHOLE | BW_TRY_SPLIT));
                EXPECT_FALSE(trials & (BW_TRY_BOTH_LISTS | (side == 8 ? BW_TRY_SPLIT : 0)));
                count += std::popcount(trials);
            }
        });
        EXPECT_LT(count, most);
        most = count;
    }
}

TEST(Hints, HaveNothingWhereThePictureOrAListHasNothing) {
    Slice slice("backend=cpu", {70, 20}, flat(1));
    slice.add(0, flat(2));
    const Hints hints = slice.hints();
    EXPECT_NE(hints.cu(64, 16, 8), nullptr);
    for (const auto [x, y, side] :
         {std::array{0, 0, 32}, std::array{72, 0, 8}, std::array{4, 0, 8}, std::array{-8, 0, 8},
          std::array{0, 0, 4}, std::array{0, 0, 12}})
        EXPECT_EQ(hints.cu(x, y, side), nullptr) << x << " " << y << " " << side;
    for (const auto [list, place] : {std::array{0, 1}, std::array{1, 0}, std::array{2, 0}})
        EXPECT_EQ(hints.pus(hints.cu(0, 0, 8), list, place), nullptr);
}

TEST(Hints, ABadRequestNamesItsFault) {
    Slice slice("backend=cpu", {16, 16}, flat(1));
    const auto error = [&] { return error_of([&] { (void)slice.hints(); }); };
    EXPECT_THAT(error(), HasSubstr("list_lengths[0]=0: must be 1 to 16"));
    bw_hint_reference &reference = slice.add(0, flat(2));
    slice.request.qp = 52;
    EXPECT_THAT(error(), HasSubstr("qp=52: must be 0 to 51"));
    slice.request.qp = 51;
    reference.offset = 256;
    EXPECT_THAT(error(), HasSubstr("offset=256"));
    reference = {};
    EXPECT_THAT(error(), HasSubstr("a reference"));
    const blockwarp::Picture wider = slice.engine.prepare(TestPicture({24, 16}, flat(0)).view());
    reference.picture = wider.get();
    EXPECT_THAT(error(), HasSubstr("its reference is 24x16"));
    const Slice other("backend=cpu", {16, 16}, flat(1));
    reference.picture = other.request.current;
    EXPECT_THAT(error(), HasSubstr("another engine"));
}

} // namespace
} // namespace bw::test
