// Dumps and dense flow through the public API.
#include "tests/harness/folder.hpp"

#include <blockwarp/blockwarp.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <random>

#include <unistd.h>

namespace {

using testing::HasSubstr;
using testing::StartsWith;

// One 16x16 block of noise, found 2 pixels to the right and 1 down.
blockwarp::Field shifted_block() {
    constexpr int kStride = 32;
    std::vector<uint8_t> noise(kStride * kStride);
    std::ranges::generate(noise, std::mt19937(1));
    const blockwarp::MotionEstimator engine(
        "backend=cpu:search=full:range=3:block=16:subpel=1:goal=coding");
    return engine.estimate(blockwarp::gray_image(&noise[kStride + 2], 16, 16, kStride),
                           blockwarp::gray_image(noise.data(), 16, 16, kStride));
}

TEST(DumpApiTest, RowsCarryTheCallersFrameAndTime) {
    const std::string path = testing::TempDir() + std::to_string(getpid()) + "_api.csv";
    blockwarp::Dump dump(path);
    dump.write(shifted_block(), 70, 2.5);
    dump.close();

    std::ifstream file(path);
    std::string header;
    std::string row;
    file >> header >> row;
    std::remove(path.c_str());
    EXPECT_THAT(row, StartsWith("70,2.500000,69,0,0,16,16,2,1,"));
}

TEST(DumpApiTest, GoesOnWithTheNextStreamWhichHasNoReferenceInTheLast) {
    const std::string path = testing::TempDir() + std::to_string(getpid()) + "_streams.csv";
    const blockwarp::MotionEstimator engine("backend=cpu:block=8:dump=" + blockwarp::escape(path));
    const std::vector<uint8_t> black(64);
    for (int stream = 0; stream < 2; ++stream) {
        for (int frame = 0; frame < 2; ++frame)
            engine.send(blockwarp::gray_image(black.data(), 8, 8, 8), frame);
        engine.end_stream();
        while (engine.receive()) {
        }
    }

    std::ifstream file(path);
    const std::vector<std::string> lines(std::istream_iterator<std::string>(file), {});
    std::remove(path.c_str());
    EXPECT_THAT(lines, testing::ElementsAre(StartsWith("frame,"), StartsWith("1,1.000000,0,"),
                                            StartsWith("3,1.000000,2,")));
}

using OlderDump = bw::test::InAFolder;

TEST_F(OlderDump, IsReplacedByAStreamUnlessItsProgramGivesUpAtAnError) {
    std::ofstream(at("a.csv")) << "precious";
    const std::vector<uint8_t> black(64);
    for (const bool fails : {true, false}) {
        const blockwarp::MotionEstimator engine("backend=cpu:dump=" +
                                                blockwarp::escape(at("a.csv")));
        const bw_image last = blockwarp::gray_image(black.data(), fails ? 0 : 8, 8, 8);
        engine.send(blockwarp::gray_image(black.data(), 8, 8, 8));
        while (engine.receive()) {
        }
        EXPECT_EQ(bw_me_send(engine.get(), &last, 0) < 0, fails);
        EXPECT_EQ(bw::test::contents(at("a.csv")), "precious");
    }
    EXPECT_THAT(bw::test::contents(at("a.csv")), StartsWith("frame,"));
}

TEST_F(OlderDump, OutlivesAnException) {
    std::ofstream(at("a.csv")) << "precious";
    const auto run = [&] {
        blockwarp::Dump dump(at("a.csv"));
        dump.write(shifted_block(), 1, 0);
        throw std::runtime_error("the input ends here");
    };
    EXPECT_THROW(run(), std::runtime_error);
    EXPECT_EQ(bw::test::contents(at("a.csv")), "precious");
    EXPECT_THAT(bw::test::contents(at("a.partial.csv")), HasSubstr("\n1,0.000000,0,"));
}

TEST(DumpApiTest, BadArgumentsAreRefused) {
    bw_dump *dump = nullptr;
    EXPECT_EQ(bw_dump_open("a.txt", &dump), BW_ERROR_OPTION);
    EXPECT_EQ(bw_dump_open(nullptr, &dump), BW_ERROR_ARGUMENT);
    EXPECT_EQ(bw_dump_open("no such folder/a.csv", &dump), BW_ERROR_IO);
    EXPECT_THAT(bw_error_message(), HasSubstr("no such folder/a.csv"));
    EXPECT_EQ(bw_dump_write(dump, shifted_block().get(), 1, 0), BW_ERROR_ARGUMENT);
    EXPECT_EQ(bw_dump_close(dump), BW_OK);
}

TEST(FlowApiTest, GivesVectorsInPixelsAndChecksItsArguments) {
    const blockwarp::Field field = shifted_block();
    EXPECT_THAT(field.flow(8), testing::ElementsAre(2, 1, 2, 1, 2, 1, 2, 1));
    EXPECT_THAT(field.flow(16, BW_DIRECTION_NEXT), testing::Each(testing::IsNan()));
    EXPECT_THROW(static_cast<void>(field.flow(8, static_cast<bw_direction>(-2))), blockwarp::Error);
    EXPECT_THROW(static_cast<void>(field.flow(0)), blockwarp::Error);
}

TEST(FlowApiTest, LooksBackUnlessTheFieldHasOnlyLaterReferences) {
    const auto flow = [](const std::vector<bw_block> &blocks, bw_direction direction) {
        const bw_field field{.size = sizeof field,
                             .width = 8,
                             .height = 8,
                             .blocks = blocks.data(),
                             .block_count = blocks.size()};
        std::vector<float> vector(2);
        blockwarp::check(bw_field_flow(&field, 8, direction, vector.data()));
        return vector;
    };
    const bw_block back{.width = 8, .height = 8, .mv = {4, 8}, .reference = -1, .chosen = 1};
    const bw_block on{.width = 8, .height = 8, .mv = {-4, -8}, .reference = 1, .chosen = 1};
    EXPECT_THAT(flow({back, on}, BW_DIRECTION_AUTO), testing::ElementsAre(1, 2));
    EXPECT_THAT(flow({back, on}, BW_DIRECTION_NEXT), testing::ElementsAre(-1, -2));
    EXPECT_THAT(flow({on}, BW_DIRECTION_AUTO), testing::ElementsAre(-1, -2));
    EXPECT_THAT(flow({on}, BW_DIRECTION_PREV), testing::Each(testing::IsNan()));
    EXPECT_THAT(flow({}, BW_DIRECTION_AUTO), testing::Each(testing::IsNan()));
}

} // namespace
