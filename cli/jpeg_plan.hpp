// Which files `blockwarp jpeg` reads, and what it calls their pictures.
#pragma once

#include "cli/output/still.hpp"

#include <vector>

namespace bw::cli {

struct JpegPaths {
    std::vector<std::string> inputs; // Files, folders, patterns with %d, or `-`.
    std::string output;              // A file, a folder, or `-`.
    std::string format;              // "ppm", "png", or empty for what `output` suggests.
};

struct Conversion {
    std::string input;
    std::string output;
};

struct JpegPlan {
    // Reads folders, and writes nothing. Throws UsageError if the paths do not go together.
    explicit JpegPlan(const JpegPaths &paths);

    std::vector<Conversion> conversions;
    StillFormat format;
    bool to_folder;
    // Messages about unreadable folders, and about folders and patterns with no JPEG files.
    std::vector<std::string> problems;
    // Pipes, sockets and devices that a folder or a pattern holds under a JPEG's name.
    std::vector<std::string> skipped;
};

} // namespace bw::cli
