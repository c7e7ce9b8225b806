// The dump formats, byte for byte, and what is left of a dump when things go wrong.
#include "report/dump/dump.hpp"

#include "base/error.hpp"
#include "report/dump/flow.hpp"
#include "tests/harness/folder.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <limits>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bw::report {
namespace {

namespace fs = std::filesystem;
using Mode = Dump::Mode;
using Floats = std::vector<float>;
using test::contents;
using test::Names;

const std::string kCsvHeader =
    "frame,time,ref_frame,x,y,w,h,mv_x,mv_y,distortion,cost,cu_size,part_mode,chosen,confidence\n";
constexpr std::size_t kNpyHeaderBytes = 128;

// A 7x5 picture split at x = 4, and a PU that was not chosen.
constexpr std::array<bw_block, 3> kBlocks = {{
    {0, 0, 4, 5, 8, BW_PART_Nx2N, {-13, 2}, -1, 1, 100, 100, 120},
    {4, 0, 3, 5, 8, BW_PART_Nx2N, {8, -1}, -1, 1, 7, 7, 9},
    {0, 0, 7, 5, 8, BW_PART_2Nx2N, {0, 3}, -1, 0, 0, 5'000'000'000, 5'000'000'001},
}};
const Floats kGrid = {-3.25F, 0.5F, 2, -0.25F, -3.25F, 0.5F, 2, -0.25F};

// Frame 0 has no reference.
bw_field frame_at(std::int64_t frame) {
    bw_field field{};
    field.size = sizeof field;
    field.frame = frame;
    field.time = static_cast<double>(frame) / 25;
    field.width = 7;
    field.height = 5;
    field.blocks = kBlocks.data();
    field.block_count = frame == 0 ? 0 : kBlocks.size();
    return field;
}

void dump_frames(const std::string &path, int first, int end, Mode mode = Mode::replace) {
    Dump dump(path, mode);
    for (int frame = first; frame < end; ++frame)
        dump.write({frame_at(frame)});
    dump.close();
}

void dump_fields(const std::string &path, std::initializer_list<bw_field> fields,
                 Mode mode = Mode::replace) {
    Dump dump(path, mode);
    for (const bw_field &field : fields)
        dump.write({field});
    dump.close();
}

Floats floats_in(const std::string &path, std::size_t offset) {
    const std::string bytes = contents(path).substr(offset);
    Floats values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(float));
    return values;
}

testing::AssertionResult fails(bw_status status, std::string_view words,
                               const std::function<void()> &action) {
    try {
        action();
    } catch (const Error &error) {
        if (error.status() == status && std::string_view(error.what()).find(words) != words.npos)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "status " << error.status() << ": " << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

// Stands in for a disk that fills up.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &saved_);
        const rlimit limit{bytes, saved_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &saved_); }

private:
    rlimit saved_{};
};

class DumpTest : public test::InAFolder {
protected:
    // Makes a named pipe and returns its reading end.
    [[nodiscard]] int open_pipe(const std::string &name) const {
        mkfifo(at(name).c_str(), 0600);
        return open(at(name).c_str(), O_RDONLY | O_NONBLOCK);
    }
};

TEST(DumpFormatTest, FollowsTheExtensionInEitherCase) {
    EXPECT_EQ(dump_format("a.npy/b.CSV"), DumpFormat::csv);
    EXPECT_EQ(dump_format("a.JsonL"), DumpFormat::jsonl);
    EXPECT_EQ(dump_format("100%d%d.npy"), DumpFormat::npy);
    EXPECT_EQ(dump_format("%05d.FLO"), DumpFormat::flo);
    for (const char *path : {"", "csv", "a.json", "a.csv.gz"})
        EXPECT_TRUE(
            fails(BW_ERROR_OPTION, ".csv, .jsonl, .npy or .flo", [&] { dump_format(path); }));
}

TEST(DumpFormatTest, RefusesAPatternThatCannotNameFiles) {
    for (const char *path : {"%d_%d.flo", "%021d.flo", "%099999999999d.flo"})
        EXPECT_TRUE(fails(BW_ERROR_OPTION, path, [&] { dump_format(path); }));
}

TEST(FlowTest, SamplesEachCellAtItsTopLeft) {
    Floats flow(6);
    fill_flow({frame_at(1)}, 5, BW_DIRECTION_PREV, flow.data());
    EXPECT_EQ(flow, (Floats{-3.25F, 0.5F, 2, -0.25F, 0, 0}));

    flow.resize(12);
    fill_flow({frame_at(1)}, 3, BW_DIRECTION_PREV, flow.data());
    EXPECT_EQ(Floats(flow.begin() + 6, flow.end()),
              (Floats{-3.25F, 0.5F, -3.25F, 0.5F, 2, -0.25F}));
}

TEST(FlowTest, IsTheMotionOfOneFrameWhateverTheReferencesDistance) {
    std::array blocks = kBlocks;
    blocks[0].reference = -4;
    blocks[0].mv = {-52, 8};
    bw_field field = frame_at(9);
    field.blocks = blocks.data();
    Floats flow(kGrid.size());
    fill_flow({field}, 4, BW_DIRECTION_AUTO, flow.data());
    EXPECT_EQ(flow, kGrid);
}

TEST(FlowTest, IsNanInADirectionWithoutBlocks) {
    Floats flow(2);
    fill_flow({frame_at(1)}, std::numeric_limits<int>::max(), BW_DIRECTION_NEXT, flow.data());
    EXPECT_TRUE(std::isnan(flow[0]) && std::isnan(flow[1]));
}

TEST_F(DumpTest, CsvHasARowForEachBlock) {
    dump_frames(at("a.csv"), 0, 2);
    EXPECT_EQ(contents(at("a.csv")),
              kCsvHeader + "1,0.040000,0,0,0,4,5,-3.25,0.5,100,120,8,Nx2N,1,1.00\n"
                           "1,0.040000,0,4,0,3,5,2,-0.25,7,9,8,Nx2N,1,0.07\n"
                           "1,0.040000,0,0,0,7,5,0,0.75,5000000000,5000000001,8,2Nx2N,0,0.00\n");
}

TEST_F(DumpTest, JsonlHasAnObjectForEachFrame) {
    bw_field second = frame_at(1);
    second.block_count = 2;
    second.mean_motion = 2.5;
    second.scene_cut = 1;
    second.cut_score = 0.75;
    second.camera[0] = 1.25e-5;
    second.camera[2] = -3.25;
    dump_fields(at("a.jsonl"), {frame_at(0), second});
    EXPECT_EQ(contents(at("a.jsonl")),
              R"({"version":1,"frame":0,"time":0.000000,"width":7,"height":5,)"
              R"("mean_motion":0.000000,"mean_distortion":0.000000,"scene_cut":0,)"
              R"("cut_score":0.000000,"camera":[0.000000000,0.000000000,0.000000000,)"
              R"(0.000000000,0.000000000,0.000000000],"blocks":[]})"
              "\n"
              R"({"version":1,"frame":1,"time":0.040000,"width":7,"height":5,)"
              R"("mean_motion":2.500000,"mean_distortion":0.000000,"scene_cut":1,)"
              R"("cut_score":0.750000,"camera":[0.000012500,0.000000000,-3.250000000,)"
              R"(0.000000000,0.000000000,0.000000000],"blocks":[)"
              R"({"ref_frame":0,"x":0,"y":0,"w":4,"h":5,"mv_x":-3.25,"mv_y":0.5,)"
              R"("distortion":100,"cost":120,"cu_size":8,"part_mode":"Nx2N","chosen":1,)"
              R"("confidence":1.00},)"
              R"({"ref_frame":0,"x":4,"y":0,"w":3,"h":5,"mv_x":2,"mv_y":-0.25,)"
              R"("distortion":7,"cost":9,"cu_size":8,"part_mode":"Nx2N","chosen":1,)"
              R"("confidence":0.07}]})"
              "\n");
}

TEST_F(DumpTest, AnUnknownTimeIsNanOrNull) {
    bw_field field = frame_at(1);
    field.time = -std::nan("");
    dump_fields(at("a.csv"), {field});
    dump_fields(at("a.jsonl"), {field});
    EXPECT_TRUE(contents(at("a.csv")).starts_with(kCsvHeader + "1,nan,0,"));
    EXPECT_NE(contents(at("a.jsonl")).find(R"("time":null,)"), std::string::npos);
}

TEST_F(DumpTest, NpyHasAGridForEachFrameAndNanWithoutAReference) {
    dump_frames(at("a.npy"), 0, 2);
    const std::string bytes = contents(at("a.npy"));
    EXPECT_EQ(bytes.substr(0, 10), std::string("\x93NUMPY\x01\x00\x76\x00", 10));
    EXPECT_NE(bytes.find("'shape': (2, 2, 2, 2)"), std::string::npos);
    const Floats values = floats_in(at("a.npy"), kNpyHeaderBytes);
    ASSERT_EQ(values.size(), 16U);
    for (int i = 0; i < 8; ++i)
        EXPECT_TRUE(std::isnan(values[i]));
    EXPECT_EQ(Floats(values.begin() + 8, values.end()), kGrid);
}

TEST_F(DumpTest, FloGivesEachPixelItsBlocksVector) {
    dump_frames(at("pair.flo"), 0, 2);
    EXPECT_EQ(contents(at("pair.flo")).substr(0, 12), std::string("PIEH\7\0\0\0\5\0\0\0", 12));
    Floats expected;
    for (int pixel = 0; pixel < 7 * 5; ++pixel) {
        expected.push_back(pixel % 7 < 4 ? -3.25F : 2);
        expected.push_back(pixel % 7 < 4 ? 0.5F : -0.25F);
    }
    EXPECT_EQ(floats_in(at("pair.flo"), 12), expected);
}

TEST_F(DumpTest, FloNamesCarryTheFrameNumber) {
    dump_frames(at("a%d.flo"), 9, 11);
    dump_frames(at("%%d 5% %03d.flo"), 0, 2);
    dump_frames(at("my%20dog.flo"), 0, 2);
    EXPECT_EQ(files(), (Names{"a9.flo", "a10.flo", "%d 5% 001.flo", "my%20dog.flo"}));
}

TEST_F(DumpTest, APlainFloNameRefusesASecondFrame) {
    EXPECT_TRUE(
        fails(BW_ERROR_IO, "frame 2 would replace", [&] { dump_frames(at("a.flo"), 0, 3); }));
    EXPECT_TRUE(fails(BW_ERROR_IO, "frame 3 would replace",
                      [&] { dump_frames(at("a.flo"), 3, 4, Mode::resume); }));
    EXPECT_EQ(files(), Names{"a.flo"});
}

TEST_F(DumpTest, DenseFormatsRefuseASecondReference) {
    std::array blocks = kBlocks;
    blocks[1].reference = 1;
    bw_field field = frame_at(1);
    field.blocks = blocks.data();
    for (const char *name : {"a.npy", "a.flo"})
        EXPECT_TRUE(fails(BW_ERROR_ARGUMENT, "refs=1", [&] { dump_fields(at(name), {field}); }));
}

TEST_F(DumpTest, NoFramesLeaveAValidEmptyDumpInPlaceOfAnOldOne) {
    for (const char *name : {"a.csv", "a.jsonl", "a.npy", "a.flo"}) {
        dump_frames(at(name), 0, 2);
        dump_frames(at(name), 0, 0);
    }
    EXPECT_EQ(files(), (Names{"a.csv", "a.jsonl", "a.npy"}));
    EXPECT_EQ(contents(at("a.csv")), kCsvHeader);
    EXPECT_EQ(contents(at("a.jsonl")), "");
    EXPECT_EQ(contents(at("a.npy")).size(), kNpyHeaderBytes);
    EXPECT_NE(contents(at("a.npy")).find("(0, 0, 0, 2)"), std::string::npos);
}

TEST_F(DumpTest, ASizeChangeStopsOnlyNpy) {
    bw_field wider = frame_at(2);
    wider.width = 9;
    dump_fields(at("a.csv"), {frame_at(1), wider});
    EXPECT_NE(contents(at("a.csv")).find("\n2,0.080000,1,"), std::string::npos);

    dump_frames(at("expected.npy"), 1, 2);
    EXPECT_TRUE(fails(BW_ERROR_IO, "9x5 at frame 2",
                      [&] { dump_fields(at("a.npy"), {frame_at(1), wider, frame_at(3)}); }));
    EXPECT_TRUE(fails(BW_ERROR_IO, "9x5 at frame 2",
                      [&] { dump_fields(at("a.npy"), {wider}, Mode::resume); }));
    EXPECT_EQ(contents(at("a.npy")), contents(at("expected.npy")));
}

TEST_F(DumpTest, ResumingGivesTheBytesOfOneRun) {
    for (const std::string extension : {".csv", ".jsonl", ".npy"}) {
        dump_frames(at("whole" + extension), 0, 40);
        dump_frames(at("parts" + extension), 0, 0, Mode::resume);
        dump_frames(at("parts" + extension), 0, 11, Mode::resume);
        dump_frames(at("parts" + extension), 11, 40, Mode::resume);
        EXPECT_EQ(contents(at("parts" + extension)), contents(at("whole" + extension)));
    }
}

TEST_F(DumpTest, ACsvFromBeforeConfidenceGoesOnInItsOwnColumns) {
    const std::string header =
        "frame,time,ref_frame,x,y,w,h,mv_x,mv_y,distortion,cost,cu_size,part_mode,chosen\n";
    std::ofstream(at("a.csv")) << header;
    bw_field field = frame_at(1);
    field.block_count = 1;
    dump_fields(at("a.csv"), {field}, Mode::resume);
    EXPECT_EQ(contents(at("a.csv")), header + "1,0.040000,0,0,0,4,5,-3.25,0.5,100,120,8,Nx2N,1\n");
}

TEST_F(DumpTest, ResumingDropsAFrameThatNpyHadNotCounted) {
    dump_frames(at("whole.npy"), 0, 3);
    dump_frames(at("a.npy"), 0, 2);
    std::ofstream(at("a.npy"), std::ios::app) << "half";
    dump_frames(at("a.npy"), 2, 3, Mode::resume);
    EXPECT_EQ(contents(at("a.npy")), contents(at("whole.npy")));
}

TEST_F(DumpTest, ResumingRefusesAForeignOrCutFile) {
    for (const char *name : {"a.csv", "a.jsonl", "a.npy"}) {
        const auto resume = [&] { const Dump dump(at(name), Mode::resume); };
        std::ofstream(at(name)) << "notes\n";
        EXPECT_TRUE(fails(BW_ERROR_IO, "cannot add to", resume));
        EXPECT_EQ(contents(at(name)), "notes\n");

        dump_frames(at(name), 0, 2);
        fs::resize_file(at(name), fs::file_size(at(name)) - 3);
        EXPECT_TRUE(fails(BW_ERROR_IO, "cannot add to", resume));
    }
}

TEST_F(DumpTest, ASecondWriterIsRefusedUntilTheFirstCloses) {
    for (const std::string name : {"a.csv", "a.jsonl", "a.npy", "a.flo"}) {
        dump_frames(at("alone" + name), 0, 2);
        dump_frames(at(name), 0, 2);
        Dump first(at(name), Mode::resume);
        for (const Mode mode : {Mode::replace, Mode::resume})
            EXPECT_TRUE(fails(BW_ERROR_IO, "is writing it", [&] { const Dump d(at(name), mode); }));
        first.close();
        EXPECT_EQ(contents(at(name)), contents(at("alone" + name)));
        EXPECT_NO_THROW(dump_frames(at(name), 0, 1));
    }
}

TEST_F(DumpTest, AnUnwritablePathFailsOnOpening) {
    for (const std::string name : {"a.csv", "a.jsonl", "a.npy", "a.flo", "%d.flo"})
        EXPECT_TRUE(fails(BW_ERROR_IO, "No such file or directory",
                          [&] { const Dump dump(at("missing/" + name), Mode::replace); }));
    for (const char *name : {"b.csv", "b.flo"}) {
        fs::create_directory(at(name));
        EXPECT_TRUE(fails(BW_ERROR_IO, "Is a directory",
                          [&] { const Dump dump(at(name), Mode::replace); }));
    }
}

TEST_F(DumpTest, AFullDiskLeavesWholeFrames) {
    for (const std::string extension : {".csv", ".jsonl", ".npy"}) {
        dump_frames(at("expected" + extension), 0, 3);
        const auto too_many = [&] {
            const FileSizeLimit limit(fs::file_size(at("expected" + extension)) + 10);
            dump_frames(at("a" + extension), 0, 100);
        };
        EXPECT_TRUE(fails(BW_ERROR_IO, "File too large", too_many));
        EXPECT_EQ(contents(at("a" + extension)), contents(at("expected" + extension)));
    }
}

TEST_F(DumpTest, AnOlderDumpOutlivesOneThatFailsOrIsAbandoned) {
    for (const auto &[name, file] : {std::pair("a.csv", "a.csv"),
                                     {"a.jsonl", "a.jsonl"},
                                     {"a.npy", "a.npy"},
                                     {"a.flo", "a.flo"},
                                     {"%d.flo", "1.flo"}}) {
        const std::string path = at(name);
        std::ofstream(at(file)) << "precious";
        EXPECT_TRUE(fails(BW_ERROR_IO, "File too large", [&] {
            const FileSizeLimit limit(100);
            dump_frames(path, 0, 2);
        }));
        Dump(path, Mode::replace).write({frame_at(1)});
        EXPECT_EQ(contents(at(file)), "precious");
        dump_frames(path, 0, 2);
        EXPECT_NE(contents(at(file)), "precious");
    }
    EXPECT_EQ(files(), (Names{"a.csv", "a.jsonl", "a.npy", "a.flo", "1.flo"}));
}

TEST_F(DumpTest, ResumingAnAbandonedDumpGoesOnWithItAndNotWithTheOlderOne) {
    dump_frames(at("whole.csv"), 1, 3);
    dump_frames(at("a.csv"), 7, 9);
    Dump(at("a.csv"), Mode::replace).write({frame_at(1)});
    dump_frames(at("a.csv"), 2, 3, Mode::resume);
    EXPECT_EQ(contents(at("a.csv")), contents(at("whole.csv")));
    EXPECT_EQ(files(), (Names{"a.csv", "whole.csv"}));
}

TEST_F(DumpTest, ResumedFloFilesDoNotWaitBehindTheirOwnRunsEarlierOnes) {
    dump_frames(at("%d.flo"), 1, 2);
    Dump(at("%d.flo"), Mode::resume).write({frame_at(2)});
    EXPECT_EQ(files(), (Names{"1.flo", "2.flo"}));
}

TEST_F(DumpTest, FlushingReportsAHeaderThatCouldNotBeWritten) {
    EXPECT_TRUE(fails(BW_ERROR_IO, "File too large", [&] {
        const FileSizeLimit limit(10);
        Dump(at("a.csv"), Mode::replace).flush();
    }));
    EXPECT_EQ(files(), Names{});
}

TEST_F(DumpTest, AFullDiskLeavesNoPartOfAFloFile) {
    EXPECT_TRUE(fails(BW_ERROR_IO, "File too large", [&] {
        const FileSizeLimit limit(100);
        dump_frames(at("%d.flo"), 0, 2);
    }));
    EXPECT_EQ(files(), Names{});
}

TEST_F(DumpTest, DestructionWritesWhatWasQueuedFromItsOwnCopy) {
    dump_frames(at("expected.csv"), 1, 50);
    {
        Dump dump(at("a.csv"), Mode::replace);
        for (int frame = 1; frame < 50; ++frame) {
            std::array blocks = kBlocks;
            bw_field field = frame_at(frame);
            field.blocks = blocks.data();
            dump.write({field});
            blocks.fill({});
        }
    }
    EXPECT_EQ(contents(at("a.csv")), contents(at("expected.csv")));
}

TEST_F(DumpTest, APipeGetsWhatAFileWould) {
    for (const std::string extension : {".csv", ".jsonl", ".flo"}) {
        dump_frames(at("file" + extension), 0, 2);
        const int reader = open_pipe("pipe" + extension);
        dump_frames(at("pipe" + extension), 0, 1);
        dump_frames(at("pipe" + extension), 1, 2, Mode::resume);
        std::string bytes(4096, '\0');
        bytes.resize(std::max<ssize_t>(read(reader, bytes.data(), bytes.size()), 0));
        close(reader);
        EXPECT_EQ(bytes, contents(at("file" + extension)));
    }
}

TEST_F(DumpTest, APipeWithoutAReaderIsAnErrorNotASignalOrAHang) {
    const int reader = open_pipe("a.csv");
    Dump dump(at("a.csv"), Mode::replace);
    close(reader);
    EXPECT_TRUE(fails(BW_ERROR_IO, "Broken pipe", [&] {
        dump.write({frame_at(1)});
        dump.close();
    }));
    EXPECT_TRUE(
        fails(BW_ERROR_IO, "Broken pipe", [&] { const Dump again(at("a.csv"), Mode::resume); }));
}

TEST_F(DumpTest, NpyRefusesAPipe) {
    close(open_pipe("a.npy"));
    EXPECT_TRUE(fails(BW_ERROR_IO, "pipe", [&] { const Dump dump(at("a.npy"), Mode::replace); }));
}

} // namespace
} // namespace bw::report
