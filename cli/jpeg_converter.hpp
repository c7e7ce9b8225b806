// Reads, decodes and writes one JPEG file, within the command's max_memory.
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

    // Safe to call from several threads. Returns nothing, and writes nothing, if the file needs
    // more than its share of the memory, or if the user has interrupted the run.
    [[nodiscard]] std::optional<bw_jpeg_result> convert_in_parallel(const Conversion &conversion);
    // For a file that needs more than its share. No other call may run meanwhile.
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
