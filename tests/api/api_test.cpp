// The public API's contract: errors, logging, lifetimes and structs that can grow.
#include "tests/harness/fields.hpp"
#include "tests/harness/targets.hpp"

#include <gmock/gmock.h>

#include <future>

namespace bw::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string creation_error(const std::string &options) {
    return error_of([&] { const blockwarp::MotionEstimator estimator(options); });
}

TEST(Api, ABadOptionNamesItselfAndWhatIsAllowed) {
    EXPECT_EQ(creation_error("range=900"), "-2: range=900: must be 1 to 512");
    EXPECT_EQ(creation_error("range=8px"), "-2: range=8px: must be an integer, 1 to 512");
    EXPECT_EQ(creation_error("mb_size=12"),
              "-2: mb_size=12: must be one of tree, 4, 8, 16, 32, 64");
    EXPECT_EQ(creation_error("rate_weight=nan"),
              "-2: rate_weight=nan: must be a number, 0 to 10000");
    EXPECT_EQ(creation_error("range"), "-2: 'range': an option is written name=value");
    EXPECT_THAT(creation_error("rnage=8"),
                StartsWith("-2: no option is named 'rnage'; there are search, range"));
    EXPECT_THAT(creation_error("draw=arrows+dots"), HasSubstr("any of none, arrows, blocks"));
    EXPECT_THAT(creation_error("method=esa:search=pyramid"), HasSubstr("means search=full"));
    EXPECT_THAT(creation_error("dump=a.npy:dir=both"), HasSubstr("dir=prev or dir=next"));
    EXPECT_THAT(creation_error("dump=a%d.flo:refs=2"), HasSubstr("with refs=1"));
    EXPECT_THAT(creation_error("backend=cpu:device=1"), HasSubstr("only device 0"));
}

TEST(Api, EveryListedDefaultAndChoiceIsAccepted) {
    for (const bw_option *option : blockwarp::options(BW_ENGINE_ME)) {
        std::vector<const char *> values(option->choices, option->choices + option->choice_count);
        if (option->default_value)
            values.push_back(option->default_value);
        for (const char *value : values) {
            const std::string pair = std::string(option->name) + "=" + value;
            EXPECT_EQ(bw_options_check(BW_ENGINE_ME, pair.c_str()), BW_OK) << pair;
        }
    }
}

TEST(Api, AMestimateMethodBringsItsDefaultsButYieldsToOptions) {
    std::vector<TestPicture> frames;
    for (const int frame : {0, 1, 2})
        frames.emplace_back(Shape{48, 32}, texture(1, 8, 9 * frame, frame));
    const std::string spelt_out = "search=full:goal=coding:subpel=1:rate_weight=0:dir=both:";
    EXPECT_TRUE(same_field(run_stream("method=esa", frames)[1],
                           run_stream(spelt_out + "block=16:range=7", frames)[1]));
    EXPECT_TRUE(same_field(run_stream("mb_size=8:method=esa:search_param=9", frames)[1],
                           run_stream(spelt_out + "block=8:range=9", frames)[1]));
}

TEST(Api, AutoSaysOnceWhatItChose) {
    std::vector<std::string> lines;
    const bw_host host{.size = sizeof host,
                       .log =
                           [](void *opaque, bw_log_level level, const char *message) {
                               if (level == BW_LOG_INFO)
                                   static_cast<decltype(lines) *>(opaque)->emplace_back(message);
                           },
                       .log_opaque = &lines};
    const blockwarp::MotionEstimator estimator("", &host);
    ASSERT_EQ(lines.size(), 1U);
    if (missing_gpu().empty())
        EXPECT_THAT(lines[0], StartsWith("backend=cuda on "));
    else
        EXPECT_THAT(lines[0], AllOf(testing::ContainsRegex("^backend=(cpu|opencl) on "),
                                    HasSubstr(missing_gpu())));
}

TEST(Api, AGpuThatIsNotThereIsAnErrorWithItsCause) {
    const std::string cause = missing_gpu().empty() ? "device=200: must be 0 to" : missing_gpu();
    for (const char *options : {"backend=cuda:device=200", "device=200"})
        EXPECT_THAT(creation_error(options),
                    AllOf(StartsWith("-3: CUDA cannot be used"), HasSubstr(cause)));
}

TEST(Api, ABadImageIsRefusedByName) {
    const blockwarp::MotionEstimator estimator("backend=cpu");
    const TestPicture good({16, 16}, flat(0));
    const auto error_after = [&](const std::function<void(bw_image &)> &spoil) {
        bw_image image = good.view();
        spoil(image);
        return error_of([&] { (void)estimator.estimate(image, good.view()); });
    };
    EXPECT_THAT(error_after([](bw_image &image) { image.size = 0; }), HasSubstr("current->size=0"));
    EXPECT_THAT(error_after([](bw_image &image) { image.width = 0; }), HasSubstr("width=0"));
    EXPECT_EQ(error_after([](bw_image &image) { image.height = 16385; }),
              "-7: a picture of 16x16385 is past the limit of 16384x16384");
    EXPECT_THAT(error_after([](bw_image &image) { image.bit_depth = 17; }),
                HasSubstr("bit_depth=17"));
    EXPECT_THAT(error_after([](bw_image &image) { image.strides[0] = 15; }),
                HasSubstr("a row takes 16"));
    EXPECT_THAT(error_after([](bw_image &image) { image.format = BW_FORMAT_NV12; }),
                HasSubstr("planes[1] is NULL"));
    EXPECT_THAT(error_after([](bw_image &image) { image.width = 8; }),
                HasSubstr("its reference is 16x16"));
    EXPECT_THAT(error_after([](bw_image &image) { image.memory = BW_MEMORY_CUDA; }),
                HasSubstr("use backend=cuda"));
}

TEST(Api, ALargerStructIsTakenWhileItsNewFieldsAreZero) {
    const blockwarp::MotionEstimator estimator("backend=cpu");
    const TestPicture picture({16, 16}, flat(0));
    struct {
        bw_image image;
        int64_t from_a_later_release;
    } grown{picture.view(), 0};
    grown.image.size = sizeof grown;
    EXPECT_EQ(estimator.estimate(grown.image, picture.view()).size(), 1U);
    grown.from_a_later_release = 1;
    EXPECT_THAT(error_of([&] { estimator.send(grown.image); }), HasSubstr("sets fields that"));
}

TEST(Api, ACopyOfAFieldGivesFlowButCannotBeDrawn) {
    const blockwarp::MotionEstimator estimator("backend=cpu:draw=cost");
    const TestPicture picture({1, 1}, flat(0));
    const blockwarp::Field field = estimator.estimate(picture.view(), picture.view());
    bw_field copy = *field.get();
    copy.size = sizeof copy;
    std::array<float, 2> flow{9, 9};
    EXPECT_EQ(bw_field_flow(&copy, 1, BW_DIRECTION_AUTO, flow.data()), BW_OK);
    EXPECT_EQ(flow, (std::array<float, 2>{0, 0}));
    EXPECT_EQ(bw_me_draw(estimator.get(), &copy, &picture.view()), BW_ERROR_ARGUMENT);
}

TEST(Api, NullIsAnErrorOrNothingButNeverACrash) {
    const bw_field *field = nullptr;
    EXPECT_EQ(bw_me_create("", nullptr, nullptr), BW_ERROR_ARGUMENT);
    EXPECT_EQ(bw_me_receive(nullptr, &field), BW_ERROR_ARGUMENT);
    EXPECT_STREQ(bw_error_message(), "me is NULL");
    EXPECT_EQ(bw_device_query(0, nullptr), BW_ERROR_ARGUMENT);
    bw_me_destroy(nullptr);
    bw_field_release(nullptr);
    bw_picture_destroy(nullptr);
    bw_buffer_destroy(nullptr);
}

TEST(Api, ASearchChecksItsReferences) {
    const blockwarp::MotionEstimator estimator("backend=cpu");
    const blockwarp::MotionEstimator other("backend=cpu");
    const TestPicture picture({16, 16}, flat(0));
    const blockwarp::Picture ours = estimator.prepare(picture.view());
    const auto error_for = [&](const std::vector<int16_t> &distances, const bw_picture *reference) {
        bw_search search{.size = sizeof search, .current = ours.get()};
        for (const int16_t distance : distances) {
            search.references[search.reference_count] = reference;
            search.distances[search.reference_count++] = distance;
        }
        return error_of([&] { (void)estimator.search(search); });
    };
    EXPECT_EQ(error_for({2, -8, 1, -1}, ours.get()), "");
    EXPECT_THAT(error_for({}, ours.get()), HasSubstr("reference_count=0"));
    EXPECT_THAT(error_for({1, 1}, ours.get()), HasSubstr("distinct"));
    EXPECT_THAT(error_for({1, 2, 3, 4, 5}, ours.get()), HasSubstr("at most 4"));
    EXPECT_THAT(error_for({1}, other.prepare(picture.view()).get()), HasSubstr("another engine"));
}

BW_TEST_ON(all_targets, ApiLifetimes);

TEST_P(ApiLifetimes, PinnedFramesGiveTheSameFieldAndAllOutlivesTheEngine) {
    constexpr std::ptrdiff_t kSide = 64;
    const TestPicture current({kSide, kSide}, texture(1, 8, 2, 1));
    const TestPicture reference({kSide, kSide}, texture(1, 8));
    auto estimator = std::make_unique<blockwarp::MotionEstimator>(on_target("range=4"));
    const blockwarp::PinnedBuffer pinned(estimator->device(), kSide * kSide);
    for (int i = 0; i < kSide * kSide; ++i)
        pinned.data()[i] = current.at(i % kSide, i / kSide);
    bw_image image = blockwarp::gray_image(pinned.data(), kSide, kSide, kSide);
    image.memory = BW_MEMORY_PINNED;

    const blockwarp::Field field = estimator->estimate(image, reference.view());
    const blockwarp::Picture picture = estimator->prepare(image);
    estimator->send(image);
    estimator->send(image);
    estimator.reset();
    EXPECT_TRUE(same_field(field, estimate("range=4:backend=reference", current, reference)));
}

TEST_P(ApiLifetimes, ThreadsMayShareAnEngine) {
    const blockwarp::MotionEstimator estimator(on_target("range=4"));
    const TestPicture current({80, 72}, texture(1, 8, 2, 1));
    const TestPicture reference({80, 72}, texture(1, 8));
    const auto search = [&] { return estimator.estimate(current.view(), reference.view()); };
    std::array<std::future<blockwarp::Field>, 4> fields;
    for (auto &field : fields)
        field = std::async(std::launch::async, search);
    for (auto &field : fields)
        EXPECT_TRUE(same_field(field.get(), search()));
}

} // namespace
} // namespace bw::test
