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
    // Folders that could not be read, and those and patterns with nothing in them.
    std::vector<std::string> problems;
    // What a folder or a pattern holds under a JPEG's name, but might never come to an end.
    std::vector<std::string> passed_over;
};

} // namespace bw::cli
