// The JPEG decoder's options.
#pragma once

#include "runtime/device_options.hpp"

#include <filesystem>

namespace bw::jpeg {

// In the order of bw_jpeg_schedule.
enum class Schedule { automatic, cpu, gpu, sequential, overlapped, pipelined, combined };
enum class OutputChoice { rgb, gray, native };

constexpr std::size_t kMegabyte = 1'000'000;

struct Settings {
    Schedule schedule = Schedule::automatic;
    OutputChoice output = OutputChoice::rgb;
    bool orient = true;
    bool strict = false;
    int64_t max_pixels = 0;
    std::size_t max_bytes = 0;
    std::filesystem::path profile; // Empty for none.
    bool names_profile = false;
    DeviceOptions device;
};

const char *schedule_name(Schedule schedule);

const OptionTable &option_table();
Settings read_settings(std::string_view options);

} // namespace bw::jpeg
