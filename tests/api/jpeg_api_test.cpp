// The JPEG decoder's API: headers, refusals, and the rules of its calls.
#include "tests/harness/jpeg.hpp"
#include "tests/harness/targets.hpp"

#include <blockwarp/resources.h>

#include <gmock/gmock.h>

#include <thread>

namespace bw::test {
namespace {

using blockwarp::JpegDecoder;
using testing::HasSubstr;

testing::AssertionResult fails(bw_status found, bw_status expected, std::string_view cause) {
    if (found == expected && std::string_view(bw_error_message()).find(cause) != cause.npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "status " << found << ": " << bw_error_message();
}

bw_status probe(const JpegFile &file, const std::string &options = "") {
    bw_jpeg_info info{.size = sizeof info};
    return bw_jpeg_probe(JpegDecoder(options).get(), file, &info);
}

std::size_t picture_bytes(bw_jpeg_file file) {
    std::size_t bytes = 0;
    blockwarp::check(bw_jpeg_picture_bytes(file, &bytes));
    return bytes;
}

// With bytes of its frame header replaced, counting from the marker's code.
JpegFile with_header(int offset, std::initializer_list<uint8_t> bytes) {
    JpegFile file(40, 24);
    std::ranges::copy(bytes, &file.bytes[file.find(0xC0) + 1 + offset]);
    return file;
}

TEST(JpegProbe, DescribesTheImageThatTheOptionsAskFor) {
    JpegFile file(40, 24, {.sampling = {{{2, 1}, {1, 1}, {1, 1}}}, .progressive = true});
    EXPECT_EQ(JpegDecoder("output=native").probe(file).format, BW_FORMAT_YUV422);
    EXPECT_EQ(JpegDecoder("output=gray").probe(file).format, BW_FORMAT_GRAY);

    file.set_orientation(6);
    const bw_jpeg_info info = JpegDecoder("output=native").probe(file);
    EXPECT_EQ(std::tuple(info.width, info.height, info.format), std::tuple(24, 40, BW_FORMAT_RGB));
    EXPECT_EQ(std::tuple(info.colour, info.components, info.sampling_x[0], info.sampling_y[0]),
              std::tuple(BW_JPEG_COLOUR_YCBCR, 3, 2, 1));
    EXPECT_EQ(std::tuple(info.orientation, info.progressive, info.arithmetic), std::tuple(6, 1, 0));
    EXPECT_EQ(JpegDecoder("orient=0").probe(file).width, 40);
}

// 1,280 x 800 pixels of 4:4:4 have 6.1 MB of coefficients, which only a progressive file stores.
TEST(JpegProbe, GivesTheLeastMemoryThatDecodingNeeds) {
    const auto least_for = [](const JpegFile &file) {
        int32_t megabytes = 0;
        blockwarp::check(bw_jpeg_least_memory(file, &megabytes));
        return megabytes;
    };
    EXPECT_EQ(least_for(JpegFile(1280, 800)), 1);
    const JpegFile file(1280, 800, {.sampling = {{{1, 1}, {1, 1}, {1, 1}}}, .progressive = true});
    ASSERT_EQ(least_for(file), 8);
    const Sheet sheet(file);
    for (const int megabytes : {7, 8}) {
        const JpegDecoder decoder("backend=cpu:max_memory=" + std::to_string(megabytes));
        EXPECT_EQ(bw_jpeg_decode(decoder.get(), file, &sheet.view(), nullptr),
                  megabytes == 8 ? BW_OK : BW_ERROR_LIMIT);
    }
}

TEST(JpegProbe, AgreesWithDecodingThatExifAfterAScanTurnsNothing) {
    JpegFile file(40, 24);
    const Sheet sheet(file);
    const std::size_t plain = file.bytes.size();
    file.set_orientation(6);
    const auto exif = file.bytes.begin() + 2;
    std::rotate(exif, exif + (file.bytes.size() - plain), file.bytes.end() - 2);
    const JpegDecoder decoder("backend=cpu");
    EXPECT_EQ(decoder.probe(file).orientation, 1);
    EXPECT_FALSE(decoder.decode(file, sheet.view()).damaged);
    EXPECT_TRUE(sheet.is_right());
}

TEST(JpegPictureBytes, EndWhereTheNextPictureMayBegin) {
    JpegFile file(40, 24, {.progressive = true});
    const std::size_t bytes = file.bytes.size();
    file.bytes.insert(file.bytes.end(), {0xFF, 0xD8, 1, 2, 3});
    EXPECT_EQ(picture_bytes(file), bytes);
    EXPECT_EQ(picture_bytes({file.bytes.data(), bytes - 5}), bytes - 5);
    file.bytes.erase(file.bytes.end() - 7, file.bytes.end() - 5); // Its EOI.
    EXPECT_EQ(picture_bytes(file), bytes - 2);
    std::size_t found = 1;
    EXPECT_TRUE(fails(bw_jpeg_picture_bytes({file.bytes.data(), 20}, &found), BW_ERROR_DATA,
                      "ends before"));
    EXPECT_EQ(found, 0U);
    EXPECT_TRUE(fails(bw_jpeg_picture_bytes(file, nullptr), BW_ERROR_ARGUMENT, "bytes is NULL"));
}

TEST(JpegApi, NullIsAnErrorAndNotAnEmptyFile) {
    const bw_jpeg_file nowhere{nullptr, 11};
    bw_jpeg_segment segment{.size = sizeof segment};
    EXPECT_TRUE(fails(bw_jpeg_next_segment(nowhere, &segment), BW_ERROR_ARGUMENT, "file.data"));
    std::size_t bytes = 0;
    EXPECT_TRUE(
        fails(bw_jpeg_icc_profile(nowhere, nullptr, 0, &bytes), BW_ERROR_ARGUMENT, "file.data"));
    EXPECT_EQ(bw_jpeg_next_segment({}, &segment), BW_END);
    const bw_device *device = nullptr;
    EXPECT_TRUE(fails(bw_jpeg_device(nullptr, &device), BW_ERROR_ARGUMENT, "jpeg is NULL"));
}

TEST(JpegSchedule, HasTheNameThatTheOptionTakes) {
    EXPECT_STREQ(bw_jpeg_schedule_name(BW_JPEG_SCHEDULE_AUTO), "auto");
    EXPECT_STREQ(bw_jpeg_schedule_name(BW_JPEG_SCHEDULE_COMBINED), "combined");
    EXPECT_EQ(bw_jpeg_schedule_name(-1), nullptr);
    EXPECT_EQ(bw_jpeg_schedule_name(BW_JPEG_SCHEDULE_COMBINED + 1), nullptr);
}

TEST(JpegProbe, RefusesKindsOfFileByName) {
    const auto refused = [](const JpegFile &file, std::string_view name) {
        return fails(probe(file), BW_ERROR_UNSUPPORTED, name);
    };
    EXPECT_TRUE(refused(JpegFile(std::vector<uint8_t>{}), "empty"));
    EXPECT_TRUE(refused(JpegFile(std::vector<uint8_t>{0x89, 'P', 'N', 'G'}), "PNG"));
    EXPECT_TRUE(refused(with_header(0, {0xC3}), "lossless"));
    EXPECT_TRUE(refused(with_header(0, {0xC5}), "hierarchical"));
    EXPECT_TRUE(refused(with_header(3, {12}), "12-bit"));
    EXPECT_TRUE(refused(with_header(4, {0, 0}), "DNL"));
    EXPECT_TRUE(refused(with_header(13, {0x31}), "fractional"));
}

TEST(JpegProbe, NamesTheLimitThatIsPassed) {
    EXPECT_TRUE(fails(probe(with_header(4, {0xFF, 0xFF})), BW_ERROR_LIMIT, "65500"));
    EXPECT_TRUE(fails(probe(with_header(4, {0x40, 1, 0x40, 0})), BW_ERROR_LIMIT, "max_pixels"));
    EXPECT_EQ(probe(JpegFile(40, 24), "max_pixels=960"), BW_OK);
    EXPECT_TRUE(fails(probe(JpegFile(40, 24), "max_pixels=959"), BW_ERROR_LIMIT, "959"));
}

TEST(JpegProbe, LeavesTheScansToDecoding) {
    JpegFile file(8, 8);
    const Sheet sheet(file);
    const std::vector scan(&file.bytes[file.find(0xDA)], &file.bytes[file.bytes.size() - 2]);
    for (int copy = 0; copy < BW_JPEG_MAX_SCANS; ++copy)
        file.bytes.insert(file.bytes.end() - 2, scan.begin(), scan.end());
    EXPECT_EQ(probe(file), BW_OK);
    EXPECT_TRUE(fails(bw_jpeg_decode(JpegDecoder("").get(), file, &sheet.view(), nullptr),
                      BW_ERROR_LIMIT, "1000 scans"));
}

TEST(JpegDecode, RefusesOrWarnsWhereverAFileIsCut) {
    const JpegFile file(17, 9);
    const Sheet sheet(file);
    const JpegDecoder decoder("backend=reference:schedule=combined");
    for (std::size_t bytes = 0; bytes < file.bytes.size(); ++bytes) {
        const JpegFile cut(std::vector(file.bytes.begin(), file.bytes.begin() + bytes));
        bw_jpeg_result result{.size = sizeof result};
        const bw_status status = bw_jpeg_decode(decoder.get(), cut, &sheet.view(), &result);
        EXPECT_TRUE(status == (bytes < 2 ? BW_ERROR_UNSUPPORTED : BW_ERROR_DATA) || result.damaged)
            << bytes << " bytes: " << result.message;
    }
}

TEST(JpegDecode, SuppliesTheHuffmanTablesThatMotionJpegLeavesOut) {
    JpegFile file(40, 24);
    const Sheet sheet(file);
    file.bytes.erase(file.bytes.begin() + file.find(0xC4), file.bytes.begin() + file.find(0xDA));
    EXPECT_EQ(
        JpegDecoder("backend=reference:schedule=combined").decode(file, sheet.view()).schedule,
        BW_JPEG_SCHEDULE_COMBINED);
    EXPECT_TRUE(sheet.is_right());
}

TEST(JpegDecode, ReportsDamageOnceOrRefusesItWhenStrict) {
    JpegFile file(40, 24);
    file.bytes.erase(file.bytes.end() - 30, file.bytes.end());
    const Sheet sheet(file);
    Listener log;
    const JpegDecoder decoder("backend=cpu", &log.host);
    EXPECT_THAT(decoder.decode(file, sheet.view()).message, HasSubstr("Premature end"));
    EXPECT_EQ(log.warnings, "");
    EXPECT_EQ(bw_jpeg_decode(decoder.get(), file, &sheet.view(), nullptr), BW_OK);
    EXPECT_THAT(log.warnings, HasSubstr("Premature end"));
    EXPECT_TRUE(fails(bw_jpeg_decode(JpegDecoder("strict=1").get(), file, &sheet.view(), nullptr),
                      BW_ERROR_DATA, "Premature end"));
}

TEST(JpegDecode, RefusesAnImageThatDoesNotFitThePicture) {
    const JpegFile file(40, 24);
    const Sheet sheet(file, BW_FORMAT_YUV420);
    const JpegDecoder decoder("backend=cpu");
    const auto refused = [&](const auto &change, std::string_view cause) {
        bw_image image = sheet.view();
        change(image);
        return fails(bw_jpeg_decode(decoder.get(), file, &image, nullptr), BW_ERROR_ARGUMENT,
                     cause);
    };
    EXPECT_TRUE(refused([](bw_image &image) { image.height = 23; }, "the picture is 40x24"));
    EXPECT_TRUE(refused([](bw_image &image) { image.format = BW_FORMAT_YUV444; }, "subsampling"));
    EXPECT_TRUE(refused([](bw_image &image) { image.memory = BW_MEMORY_CUDA; }, "on the CPU"));
    EXPECT_TRUE(refused([](bw_image &image) { image.planes[2] = nullptr; }, "planes[2]"));
    EXPECT_TRUE(refused([](bw_image &image) { image.size = 0; }, "size"));
    EXPECT_TRUE(fails(bw_jpeg_decode(decoder.get(), {nullptr, 9}, &sheet.view(), nullptr),
                      BW_ERROR_ARGUMENT, "file.data"));
}

TEST(JpegDecode, SharesOneEngineAndItsMemoryAmongThreads) {
    const JpegDecoder decoder("backend=reference:schedule=pipelined:max_memory=1");
    std::array<std::jthread, 4> threads;
    for (uint32_t seed = 0; seed < threads.size(); ++seed)
        threads[seed] = std::jthread([&, seed] {
            const JpegFile file(200, 200, {}, seed);
            const Sheet sheet(file);
            for (int turn = 0; turn < 10; ++turn)
                EXPECT_EQ(decoder.decode(file, sheet.view()).schedule, BW_JPEG_SCHEDULE_PIPELINED);
            EXPECT_TRUE(sheet.is_right());
        });
}

TEST(JpegStream, MayBeDroppedWhenFull) {
    const JpegFile file(40, 24);
    const std::array sheets{Sheet(file), Sheet(file)};
    const JpegDecoder decoder("backend=cpu:async_depth=2");
    bw_jpeg_result result{.size = sizeof result};
    for (const Sheet &sheet : sheets)
        decoder.send(file, sheet.view());
    EXPECT_EQ(bw_jpeg_send(decoder.get(), file, &sheets[0].view()), BW_AGAIN);
    EXPECT_EQ(bw_jpeg_receive(decoder.get(), &result), BW_OK);
    decoder.send(file, sheets[0].view());
}

TEST(JpegOptions, RefuseAScheduleThatTheCpuBackEndCannotRun) {
    EXPECT_TRUE(fails(bw_options_check(BW_ENGINE_JPEG, "backend=cpu:schedule=gpu"), BW_ERROR_OPTION,
                      "backend=reference"));
}

TEST(JpegOptions, SayAtOnceThatAutoHasOnlyTheCpu) {
    if (missing_gpu().empty())
        GTEST_SKIP() << "there is a GPU";
    Listener log;
    const JpegDecoder decoder("", &log.host);
    EXPECT_THAT(log.infos, testing::ContainsRegex("^backend=cpu .*not CUDA.*no OpenCL kernels"));
}

TEST(JpegOptions, SayWhenAScheduleHasNoGpu) {
    if (missing_gpu().empty())
        GTEST_SKIP() << "there is a GPU";
    Listener log;
    const JpegFile file(40, 24);
    EXPECT_EQ(JpegDecoder("schedule=gpu", &log.host).decode(file, Sheet(file).view()).schedule,
              BW_JPEG_SCHEDULE_CPU);
    EXPECT_THAT(log.warnings, HasSubstr("schedule=gpu needs a GPU"));
}

} // namespace
} // namespace bw::test
