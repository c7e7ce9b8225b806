// Takes a JPEG file from reading to writing, within the command's memory.
#pragma once

#include "cli/engine_options.hpp"
#include "cli/jpeg_memory.hpp"
#include "cli/jpeg_plan.hpp"

#include <blockwarp/blockwarp.hpp>

#include <optional>

namespace bw::cli {

// Both conversions throw if no picture was written.
class JpegConverter {
public:
    // `plan` and `host` outlive it.
    JpegConverter(const JpegPlan &plan, EngineOptions options, bool overwrite, const bw_host &host);

    [[nodiscard]] const MemoryShares &memory() const { return memory_; }

    // Any number of threads may call this at once. It gives nothing, and writes nothing, for a file
    // that needs more than its share of the memory, or once the user has asked to stop.
    [[nodiscard]] std::optional<bw_jpeg_result> convert_beside_others(const Conversion &conversion);
    // For such a file. No other call may overlap it.
    [[nodiscard]] bw_jpeg_result convert_alone(const Conversion &conversion);

private:
    struct Picture {
        bw_jpeg_file file;
        bw_image image;
        std::size_t pixel_bytes, decoder_bytes;
    };

    void check_output(const std::string &output) const;
    [[nodiscard]] blockwarp::JpegDecoder make_decoder(std::size_t bytes) const;
    [[nodiscard]] const blockwarp::JpegDecoder &shared_decoder();
    [[nodiscard]] Picture probe(bw_jpeg_file file);
    [[nodiscard]] bw_jpeg_result finish(const blockwarp::JpegDecoder &decoder, Picture picture,
                                        const Buffer &pixels, const std::string &output) const;

    const JpegPlan &plan_;
    const EngineOptions options_;
    const bw_host &host_;
    const blockwarp::Guard guard_;
    const MemoryShares memory_;
    BufferLender files_, pixels_;
    std::mutex starting_;
    std::optional<blockwarp::JpegDecoder> decoder_;
};

} // namespace bw::cli
