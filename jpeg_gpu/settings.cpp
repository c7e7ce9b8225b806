#include "jpeg_gpu/settings.hpp"

#include "base/cache_folder.hpp"
#include "base/fail.hpp"

#include <array>
#include <climits>

namespace bw::jpeg {
namespace {

constexpr std::array kSchedules{
    Choice{"auto", "whichever the performance model predicts to be fastest"},
    Choice{"cpu", "everything on the CPU, by libjpeg-turbo"},
    Choice{"gpu", "everything on the GPU, Huffman codes included"},
    Choice{"sequential", "entropy decoding on the CPU, then the rest on the GPU"},
    Choice{"overlapped", "as sequential, with rows split so that CPU and GPU finish together"},
    Choice{"pipelined", "the GPU takes each chunk of rows while the CPU decodes the next"},
    Choice{"combined", "pipelined, with the last rows on the CPU"},
};

std::vector<Option> own_options() {
    return {
        choice("schedule", "auto", "who does what; the pixels are the same",
               std::vector(kSchedules.begin(), kSchedules.end())),
        choice("output", "rgb", "the kind of pixels to give",
               {{"rgb", "RGB, whatever the file holds"},
                {"gray", "luma alone"},
                {"native", "the file's own planes where a format fits them, otherwise RGB"}}),
        {"orient", BW_OPTION_BOOLEAN, "1", "turn the picture as its EXIF orientation says", 0, 1},
        {"strict", BW_OPTION_BOOLEAN, "0", "refuse a damaged file, rather than warn", 0, 1},
        {"max_pixels", BW_OPTION_INTEGER, "268435456", "refuse a picture of more pixels", 1,
         INT_MAX},
        {"max_memory", BW_OPTION_INTEGER, "4096",
         "most MB of working memory, on the host and the GPU together", 1, 1 << 20},
        {"profile_file", BW_OPTION_PATH, nullptr,
         "where this machine's performance model is stored; 'none' for the built-in one"},
    };
}

} // namespace

const char *schedule_name(Schedule schedule) {
    return kSchedules[static_cast<int>(schedule)].name;
}

const OptionTable &option_table() {
    static const OptionTable table(with_device_options(own_options()));
    return table;
}

Settings read_settings(std::string_view options) {
    const OptionValues values(option_table(), options);
    Settings settings{.schedule = values.choice<Schedule>("schedule"),
                      .output = values.choice<OutputChoice>("output"),
                      .orient = values.boolean("orient"),
                      .strict = values.boolean("strict"),
                      .max_pixels = values.integer("max_pixels"),
                      .max_bytes = values.integer("max_memory") * kMegabyte,
                      .names_profile = values.has("profile_file"),
                      .device = read_device_options(values)};
    if (!settings.names_profile)
        settings.profile = in_cache_folder("jpeg-profile.json");
    else if (values.text("profile_file") != "none")
        settings.profile = values.text("profile_file");

    if (settings.device.backend == Backend::opencl)
        fail(BW_ERROR_OPTION, "backend=opencl: JPEG has no OpenCL kernels; use auto, cuda or cpu");
    if (settings.device.backend == Backend::cpu) {
        if (settings.schedule > Schedule::cpu)
            fail(BW_ERROR_OPTION,
                 "schedule={} conflicts with backend=cpu, which means schedule=cpu; without a GPU, "
                 "backend=reference runs any schedule",
                 schedule_name(settings.schedule));
        settings.schedule = Schedule::cpu;
    }
    return settings;
}

} // namespace bw::jpeg
