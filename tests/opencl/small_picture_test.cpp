// The kernels on a picture so small that Oclgrind can run them, as test_opencl.py has it do.
#include "tests/harness/fields.hpp"
#include "tests/harness/opencl.hpp"
#include "tests/temporal/prefilter.hpp"

namespace bw::test {
namespace {

class OpenClOnASmallPicture : public testing::Test {
protected:
    void SetUp() override { require_opencl(); }

    static Shape shape(int depth) { return {13, 7, depth}; }
    static TestPicture frame(int time, int depth = 8) {
        return {shape(depth), texture(1, depth, time, -time)};
    }

    static void search(const std::string &options, int depth = 8) {
        const auto on = [&](const char *backend) {
            return estimate(options + ":backend=" + backend, frame(1, depth), frame(0, depth));
        };
        EXPECT_TRUE(same_field(on("opencl"), on("reference"))) << options;
    }
};

TEST_F(OpenClOnASmallPicture, SearchesExhaustively) {
    search("search=full:goal=coding:range=2:subpel=2:dump_pus=all");
    search("search=full:goal=coding:range=1:subpel=1:block=64:metric=satd", 10);
    search("search=full:goal=coding:range=1:subpel=1:block=8");
    search("search=full:goal=coding:range=1:subpel=1:metric=ssd");
}

TEST_F(OpenClOnASmallPicture, ChoosesAmongReferencesInTwoCtus) {
    std::vector<TestPicture> frames;
    frames.reserve(3);
    for (int time = 0; time < 3; ++time)
        frames.emplace_back(Shape{66, 3}, texture(1, 8, time, 0));
    const std::string options = "search=full:goal=coding:range=1:subpel=2:block=32:refs=2:backend=";
    EXPECT_TRUE(same_field(run_stream(options + "opencl", frames).back(),
                           run_stream(options + "reference", frames).back()));
}

TEST_F(OpenClOnASmallPicture, SearchesForCoding) {
    search("goal=coding:range=8:subpel=1");
}

TEST_F(OpenClOnASmallPicture, FollowsMotion) {
    search("range=4");
}

TEST_F(OpenClOnASmallPicture, FindsDenseFlow) {
    const auto on = [](const std::string &backend) {
        return dense_flow("range=4:backend=" + backend, TestPicture({14, 9}, texture(1, 8, 1)),
                          TestPicture({14, 9}, texture(1, 8)));
    };
    EXPECT_TRUE(on("opencl") == on("reference"));
}

TEST_F(OpenClOnASmallPicture, TakesFloats) {
    const auto on = [](const std::string &backend) {
        std::array<float, 5> row{0, 0.3F, 1, 0.2F, 0.7F};
        bw_image image{.size = sizeof image,
                       .width = 4,
                       .height = 1,
                       .bit_depth = BW_DEPTH_FLOAT,
                       .planes = {row.data()}};
        bw_image moved = image;
        moved.planes[0] = &row[1];
        std::array<float, 8> flow{};
        blockwarp::MotionEstimator("range=1:backend=" + backend).flow(moved, image, flow.data());
        return flow;
    };
    EXPECT_EQ(on("opencl"), on("reference"));
}

TEST_F(OpenClOnASmallPicture, GivesHintsForTheMostReferences) {
    const auto costs_on = [](const std::string &backend, int references) {
        const blockwarp::MotionEstimator engine("search=full:goal=coding:range=1:backend=" +
                                                backend);
        const Shape tile{8, 8};
        const blockwarp::Picture current =
            engine.prepare(TestPicture(tile, texture(1, 8, 1)).view());
        const blockwarp::Picture earlier = engine.prepare(TestPicture(tile, texture(1, 8)).view());
        bw_hint_request request{.size = sizeof request, .qp = 27};
        request.current = current.get();
        for (int i = 0; i < references; ++i) // Each weight makes another reference.
            request.lists[i % 2][request.list_lengths[i % 2]++] = {earlier.get(), i, 0};
        blockwarp::Hints hints = engine.request_hints(request);
        hints.wait();
        const bw_cu_hint *cu = hints.cu(0, 0, 8);
        std::vector<uint32_t> costs{cu->inter_cost, cu->intra_cost};
        for (int i = 0; i < references; ++i)
            costs.push_back(hints.pus(cu, i % 2, i / 2)[0].cost);
        return costs;
    };
    const int references = std::getenv("OCLGRIND_DATA_RACES") ? 2 : 32; // It is slow.
    EXPECT_EQ(costs_on("opencl", references), costs_on("reference", references));
}

TEST_F(OpenClOnASmallPicture, LooksAhead) {
    const auto on = [](const std::string &backend) {
        const blockwarp::MotionEstimator engine("goal=coding:backend=" + backend);
        const blockwarp::Lookahead lookahead(engine, 2, true);
        blockwarp::Costs costs(nullptr);
        for (int time = 0; time < 3; ++time)
            costs = lookahead.add(engine.prepare(frame(time).view()));
        costs.wait();
        return std::array{costs.backward(2)->cost, costs.forward(1)->cost, *costs.between(2, 1)};
    };
    EXPECT_EQ(on("opencl"), on("reference"));
}

TEST_F(OpenClOnASmallPicture, FiltersAnEncodersReference) {
    const Reel reel{{9, 5}, 2, pan(1, 4)};
    EXPECT_EQ(prefiltered("backend=opencl", reel, 0), prefiltered("backend=reference", reel, 0));
}

TEST_F(OpenClOnASmallPicture, PaintsWithOneLaneAColumnAndWithSeveral) {
    const auto paint = [](const std::string &brush, int depth, bw_format format) {
        const auto on = [&](const char *backend) {
            return painted(brush + ":backend=" + backend, {13, 7, depth, format},
                           texture(1, depth));
        };
        EXPECT_TRUE(same_bytes(on("opencl"), on("reference"))) << brush;
    };
    paint("radius=2", 8, BW_FORMAT_RGB_PLANAR);
    paint("radius=3:levels=130:softness=0.5", 8, BW_FORMAT_RGB_PLANAR);
    paint("radius=20:levels=8", 8, BW_FORMAT_RGBA);
    paint("radius=20:levels=8:softness=1", 16, BW_FORMAT_YUV420);
    paint("radius=1", 8, BW_FORMAT_GRAY);
    paint("radius=1", 10, BW_FORMAT_GRAY);
}

TEST_F(OpenClOnASmallPicture, FiltersAlongMotion) {
    const Reel reel{{9, 5}, 2, pan(1, 4)};
    for (const auto &[filter, options] : {std::pair{"denoise", "radius=1:backend="},
                                          {"interpolate", "fps=50:repeats=skip:backend="},
                                          {"stabilize", "smoothing=1:backend="}})
        EXPECT_TRUE(filtered(filter, options + std::string("opencl"), reel) ==
                    filtered(filter, options + std::string("reference"), reel))
            << filter;
}

} // namespace
} // namespace bw::test
