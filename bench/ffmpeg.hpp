// The ffmpeg that was built with blockwarp-bench, and a folder for its files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bw::bench {

class Ffmpeg {
public:
    // Skips the benchmark if there is no ffmpeg beside this program.
    Ffmpeg();
    ~Ffmpeg();
    Ffmpeg(const Ffmpeg &) = delete;
    Ffmpeg &operator=(const Ffmpeg &) = delete;

    // A path in a temporary folder, which goes when this object does.
    [[nodiscard]] std::string scratch(const char *name) const { return folder_ / name; }

    // Returns the video frames that it wrote. Throws with its first error if it fails.
    int run(const std::vector<std::string> &input, const std::vector<std::string> &output) const;

private:
    std::filesystem::path program_;
    std::filesystem::path folder_;
};

// Output options that pass every frame through `filters`, and then drop it.
std::vector<std::string> filter_to_null(const std::string &filters);

} // namespace bw::bench
