// Every schedule gives libjpeg-turbo's pixels, whatever the file, the image and the split.
#include "api/devices.hpp"
#include "jpeg_gpu/entropy.hpp"
#include "jpeg_gpu/schedule/host.hpp"
#include "tests/harness/jpeg.hpp"
#include "tests/harness/opencl.hpp"

#include <gmock/gmock.h>

namespace bw::test {
namespace {

using blockwarp::JpegDecoder;
using namespace jpeg;

bw_format random_format(Dice &dice, const JpegFile &file) {
    const bw_format native = JpegDecoder("output=native:backend=cpu").probe(file).format;
    return dice.pick({BW_FORMAT_RGB, BW_FORMAT_GRAY, BW_FORMAT_RGB_PLANAR, native, native,
                      static_cast<bw_format>(dice.roll(BW_FORMAT_BGR, BW_FORMAT_ABGR)),
                      native == BW_FORMAT_YUV420   ? BW_FORMAT_NV21
                      : native == BW_FORMAT_YUV444 ? BW_FORMAT_NV24
                                                   : BW_FORMAT_RGB});
}

// A file, and a sheet of any format, direction and memory that the device has.
struct ScheduleCase {
    ScheduleCase(Dice &dice, const bw_device *device, int most_side = 150)
        : file(random_file(dice, most_side)), sheet(random_sheet(dice, file, device)) {}

    static JpegFile random_file(Dice &dice, int most_side) {
        JpegFile file = JpegFile::random(dice, most_side);
        if (dice.roll(0, 2) == 0)
            file.set_orientation(dice.roll(2, 8));
        return file;
    }
    static Sheet random_sheet(Dice &dice, const JpegFile &file, const bw_device *device) {
        const bw_format format = random_format(dice, file);
        const bool upside_down = dice.roll(0, 3) == 0;
        const int memory = dice.roll(0, device->pool->device().is_host() ? 1 : 2);
        return {file, format, upside_down, static_cast<bw_memory>(memory), device};
    }

    JpegFile file;
    Sheet sheet;
};

// The CPU's Huffman decoder and reconstruction run on each instruction set.
BW_TEST_ON(all_jpeg_targets, JpegSplit);

TEST_P(JpegSplit, GivesTheSamePixelsWhereverRowsAreCut) {
    const bw_device device{open_pool()};
    Accelerator accelerator(device.pool->shared_device(), SIZE_MAX);
    Dice dice(1);
    for (int trial = 0; trial < 300; ++trial) {
        const ScheduleCase one(dice, &device);
        File file = parse(one.file.bytes, INT64_MAX);
        const Canvas canvas(Image(one.sheet.view()), file.frame, file.orientation);
        const int rows = file.frame.mcus_y;
        const Plan plan{.schedule = dice.pick({Schedule::pipelined, Schedule::combined}),
                        .chunk_rows = dice.pick({2, 3, rows + 1}),
                        .device_rows = GetParam().backend == Backend::cpu
                                           ? 0
                                           : dice.pick({rows, rows - 1, dice.roll(0, rows)})};
        ASSERT_TRUE(decode_split({std::move(file), canvas}, plan, built_in_model(), &accelerator));
        ASSERT_TRUE(one.sheet.is_right()) << "trial " << trial;
    }
}

// Quantisers that no encoder would write overflow the transform.
TEST_P(JpegSplit, OverflowsAsLibjpegTurboDoes) {
#ifndef __x86_64__
    GTEST_SKIP() << "libjpeg-turbo overflows in another way on this processor";
#endif
    Accelerator accelerator(open_pool()->shared_device(), SIZE_MAX);
    Dice dice(2);
    for (uint32_t seed = 0; seed < 8; ++seed) {
        JpegFile bytes(70, 40, {.quality = 100}, seed);
        std::generate_n(&bytes.bytes[bytes.find(0xDB) + 5], 64, [&] { return dice.roll(0, 255); });
        const Sheet sheet(bytes);
        const File file = parse(bytes.bytes, INT64_MAX);
        ASSERT_TRUE(decode_split({file, Canvas(Image(sheet.view()), file.frame, 1)},
                                 {.schedule = Schedule::combined}, built_in_model(), &accelerator));
        ASSERT_TRUE(sheet.is_right());
    }
}

std::vector<Target> device_targets() {
    return {{"cuda", Backend::cuda}, {"reference", Backend::reference}};
}

class JpegSchedules : public TargetTest {
protected:
    template <class Check>
    static void for_each_schedule(const Check &check, const std::string &options = "") {
        const bw_option &option = *bw_option_at(BW_ENGINE_JPEG, 0);
        for (std::size_t index = 0; index < option.choice_count; ++index) {
            SCOPED_TRACE(option.choices[index]);
            check(JpegDecoder(
                      on_target(options + ":profile_file=none:schedule=" + option.choices[index])),
                  static_cast<bw_jpeg_schedule>(index));
        }
    }
};
INSTANTIATE_TEST_SUITE_P(, JpegSchedules, testing::ValuesIn(device_targets()),
                         testing::PrintToStringParamName());

TEST_P(JpegSchedules, DecodeEveryKindOfFile) {
    for_each_schedule([](const JpegDecoder &decoder, bw_jpeg_schedule schedule) {
        Dice dice(schedule);
        for (int trial = 0; trial < 60; ++trial) {
            const ScheduleCase one(dice, decoder.device());
            const bw_jpeg_result result = decoder.decode(one.file, one.sheet.view());
            ASSERT_TRUE(one.sheet.is_right()) << "trial " << trial;
            EXPECT_FALSE(result.damaged) << result.message;
            const bw_jpeg_info info = decoder.probe(one.file);
            if (schedule == BW_JPEG_SCHEDULE_GPU && (info.progressive || info.arithmetic))
                EXPECT_EQ(result.schedule, BW_JPEG_SCHEDULE_PIPELINED);
            else
                EXPECT_TRUE(result.schedule == schedule || schedule == BW_JPEG_SCHEDULE_AUTO);
        }
    });
}

TEST_P(JpegSchedules, DecodePicturesOfManyChunksAndOfTheLongestSide) {
    for (const JpegFile &file :
         {JpegFile(1501, 1203), JpegFile(BW_JPEG_MAX_SIDE, 3), JpegFile(3, BW_JPEG_MAX_SIDE)})
        for_each_schedule([&](const JpegDecoder &decoder, bw_jpeg_schedule) {
            const Sheet sheet(file);
            decoder.decode(file, sheet.view());
            EXPECT_TRUE(sheet.is_right());
        });
}

TEST_P(JpegSchedules, GiveWhatLibjpegTurboMakesOfADamagedScan) {
    for_each_schedule([](const JpegDecoder &decoder, bw_jpeg_schedule) {
        const JpegDecoder libjpeg("backend=cpu");
        Dice dice(3);
        int damaged = 0;
        for (int trial = 0; trial < 80; ++trial) {
            JpegFile file(90, 70, {.restart_interval = dice.pick({0, 4})}, trial);
            const int at = dice.roll(static_cast<int>(file.find(0xDA)) + 14,
                                     static_cast<int>(file.bytes.size()) - 3);
            if (trial % 4 == 0)
                file.bytes.resize(at);
            else
                file.bytes[at] = dice.roll(0, 254) & (file.bytes[at - 1] == 0xFF ? 0 : 255);
            const Sheet sheet(file);
            const bw_jpeg_result result = decoder.decode(file, sheet.view());
            ASSERT_TRUE(sheet.is_right()) << "trial " << trial;
            EXPECT_STREQ(result.message, libjpeg.decode(file, sheet.view()).message);
            damaged += result.damaged;
        }
        EXPECT_GE(damaged, 20);
    });
}

// Given a whole file at once, libjpeg-turbo would pass over this in silence.
TEST_P(JpegSchedules, WarnOfABadHuffmanCodeAsDjpegDoes) {
    JpegFile file(200, 200, {}, 2);
    std::ranges::copy(std::array<uint8_t, 9>{0, 0xFF, 0, 0xFF, 0, 0xFF, 0, 0xFF, 0},
                      &file.bytes.at(4000));
    for_each_schedule([&](const JpegDecoder &decoder, bw_jpeg_schedule) {
        const Sheet sheet(file);
        EXPECT_THAT(decoder.decode(file, sheet.view()).message,
                    testing::HasSubstr("bad Huffman code"));
        EXPECT_TRUE(sheet.is_right());
    });
}

// With little memory, it goes in many groups, and threads wait for one another.
TEST_P(JpegSchedules, GiveEachPictureOfABatchItsOwnResult) {
    const auto check = [](const JpegDecoder &decoder, bw_jpeg_schedule) {
        Dice dice(4);
        std::vector<ScheduleCase> cases;
        std::vector<bw_jpeg_file> files;
        std::vector<bw_image> images;
        for (int index = 0; index < 50; ++index) {
            files.push_back(cases.emplace_back(dice, decoder.device(), 200).file);
            images.push_back(cases.back().sheet.view());
        }
        files[7] = {"GIF89a", 6};
        images[20].width += 1;
        images[21].size += 8;
        files[33].bytes -= 2;
        const std::vector<bw_jpeg_result> results = decoder.decode(files, images);
        EXPECT_EQ(results[7].status, BW_ERROR_UNSUPPORTED);
        EXPECT_EQ(results[20].status, BW_ERROR_ARGUMENT);
        EXPECT_EQ(results[21].status, BW_ERROR_ARGUMENT);
        for (std::size_t index = 0; index < cases.size(); ++index) {
            if (index == 7 || index == 20 || index == 21)
                continue;
            EXPECT_EQ(results[index].status, BW_OK) << results[index].message;
            EXPECT_EQ(results[index].damaged, index == 33);
            EXPECT_TRUE(cases[index].sheet.is_right()) << "picture " << index;
        }
    };
    for_each_schedule(check);
    for_each_schedule(check, "max_memory=1");
}

TEST_P(JpegSchedules, StreamInOrderPastAFailure) {
    const auto check = [](const JpegDecoder &decoder, bw_jpeg_schedule) {
        Dice dice(5);
        std::vector<ScheduleCase> cases;
        std::size_t received = 0;
        const auto drain = [&] {
            for (; const auto result = decoder.receive(); ++received) {
                EXPECT_EQ(result->status, received == 5 ? BW_ERROR_UNSUPPORTED : BW_OK);
                EXPECT_TRUE(received == 5 || cases[received].sheet.is_right()) << received;
            }
        };
        for (int index = 0; index < 24; ++index) {
            ScheduleCase &one = cases.emplace_back(dice, decoder.device());
            one.file.bytes[0] = index == 5 ? 0 : 0xFF;
            decoder.send(one.file, one.sheet.view());
            std::ranges::fill(one.file.bytes, 0); // It has been copied.
            if (index % 12 == 11)                 // And another stream follows.
                decoder.end_stream();
            drain();
        }
        EXPECT_EQ(received, cases.size());
    };
    for_each_schedule(check, "async_depth=3");
}

TEST_P(JpegSchedules, LeaveToTheCpuWhatDoesNotFitUnderTheCap) {
    Listener log;
    const JpegDecoder decoder(on_target("schedule=sequential:max_memory=2"), &log.host);
    const JpegFile file(1000, 1000);
    const Sheet sheet(file);
    EXPECT_EQ(decoder.decode(file, sheet.view()).schedule, BW_JPEG_SCHEDULE_CPU);
    EXPECT_TRUE(sheet.is_right());
    EXPECT_THAT(log.warnings, testing::HasSubstr("max_memory=2"));

    const JpegFile progressive(1000, 1000, {.progressive = true});
    EXPECT_EQ(bw_jpeg_decode(decoder.get(), progressive, &sheet.view(), nullptr), BW_ERROR_LIMIT);
    EXPECT_THAT(bw_error_message(), testing::HasSubstr("max_memory=2"));
}

} // namespace
} // namespace bw::test
