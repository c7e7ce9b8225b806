// What the command line says about a command's video output.
#pragma once

#include <string>

namespace bw::cli {

struct OutputSettings {
    std::string path; // Empty for none.
    std::string codec;
    std::string codec_options;
    bool overwrite = false;
};

} // namespace bw::cli
