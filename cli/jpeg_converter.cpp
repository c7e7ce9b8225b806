#include "cli/jpeg_converter.hpp"

#include "cli/interrupt.hpp"
#include "cli/output/overwrite_guard.hpp"

#include <blockwarp/resources.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace bw::cli {
namespace {

namespace fs = std::filesystem;

bool is_unsupported(bw_jpeg_file start) {
    bw_jpeg_info info{.size = sizeof info};
    return bw_jpeg_probe(nullptr, start, &info) == BW_ERROR_UNSUPPORTED;
}

// Reads at most `most_bytes`, and grows `buffer` if it must. Reads only one chunk of an unsupported
// file, which may be a film or have no end.
bw_jpeg_file read_jpeg(const std::string &path, Buffer &buffer, std::size_t most_bytes) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(
        path == "-" ? stdin : std::fopen(path.c_str(), "r"), std::fclose);
    constexpr std::size_t kChunk = 1 << 18;
    std::size_t bytes = 0;
    for (bool more = file != nullptr; more;) {
        const std::size_t end = std::min(2 * bytes + kChunk, most_bytes);
        if (end > buffer.size())
            buffer.resize(end);
        bytes += std::fread(buffer.data() + bytes, 1, end - bytes, file.get());
        more = bytes == end && end < most_bytes &&
               (bytes > kChunk || !is_unsupported({buffer.data(), bytes}));
    }
    if (!file || std::ferror(file.get()))
        throw std::system_error(errno, std::generic_category());
    return {buffer.data(), bytes};
}

// Nothing for a pipe or a device, and for a file that cannot be found.
std::optional<std::size_t> size_of(const std::string &path) {
    std::error_code unknown;
    const std::size_t bytes = path == "-" ? 0 : fs::file_size(path, unknown);
    return unknown || bytes == 0 ? std::nullopt : std::optional(bytes);
}

std::vector<std::uint8_t> icc_profile_of(bw_jpeg_file file) {
    std::size_t bytes = 0;
    blockwarp::check(bw_jpeg_icc_profile(file, nullptr, 0, &bytes));
    std::vector<std::uint8_t> profile(bytes);
    blockwarp::check(bw_jpeg_icc_profile(file, profile.data(), profile.size(), &bytes));
    return profile;
}

void create_folder(const fs::path &folder) {
    std::error_code error;
    if (fs::create_directories(folder, error); error)
        throw std::system_error(error, "cannot create " + folder.string());
}

std::vector<std::string> input_files(const JpegPlan &plan) {
    std::vector<std::string> files;
    files.reserve(plan.conversions.size());
    for (const Conversion &conversion : plan.conversions)
        files.push_back(conversion.input == "-" ? "/dev/stdin" : conversion.input);
    return files;
}

int max_memory_of(EngineOptions options) {
    for (const bw_option *option : blockwarp::options(BW_ENGINE_JPEG))
        if (option->default_value)
            options.emplace(option->name, option->default_value);
    return std::stoi(options.at("max_memory"));
}

} // namespace

JpegConverter::JpegConverter(const JpegPlan &plan, EngineOptions options, bool overwrite,
                             const bw_host &host)
    : plan_(plan),
      options_(std::move(options)),
      host_(host),
      guard_(make_guard(input_files(plan), overwrite)),
      memory_(max_memory_of(options_)),
      files_(memory_.files),
      pixels_(memory_.pixels),
      decoder_(make_decoder(memory_.decoder)) {}

// A thread takes memory for the file, then for the pixels, then in the decoder. All threads keep
// that order, so they cannot deadlock.
std::optional<bw_jpeg_result> JpegConverter::convert_in_parallel(const Conversion &conversion) {
    check_output(conversion.output);
    const std::optional<std::size_t> file_bytes = size_of(conversion.input);
    if (!file_bytes || *file_bytes > memory_.files)
        return std::nullopt;
    const BufferLender::Loan file = files_.borrow(*file_bytes);
    const Picture picture = probe(read_jpeg(conversion.input, *file, *file_bytes));
    if (picture.pixel_bytes > memory_.pixels || picture.decoder_bytes > memory_.decoder)
        return std::nullopt;
    const BufferLender::Loan pixels = pixels_.borrow(picture.pixel_bytes);
    if (interrupted())
        return std::nullopt;
    return finish(shared_decoder(), picture, *pixels, conversion.output);
}

bw_jpeg_result JpegConverter::convert_alone(const Conversion &conversion) {
    files_.clear();
    pixels_.clear();
    Buffer file;
    const std::size_t most_file_bytes = std::max(memory_.total - memory_.decoder, kMegabyte);
    const bw_jpeg_file read = read_jpeg(conversion.input, file, most_file_bytes);
    if (read.bytes == most_file_bytes)
        throw std::runtime_error(
            fmt::format("the file is too large for max_memory={}", memory_.total / kMegabyte));

    const Picture picture = probe(read);
    const std::size_t own_bytes = picture.file.bytes + picture.pixel_bytes;
    if (const std::size_t needed = own_bytes + picture.decoder_bytes; needed > memory_.total)
        throw std::runtime_error(
            fmt::format("the picture needs max_memory={}, and the limit is max_memory={}",
                        (needed + kMegabyte - 1) / kMegabyte, memory_.total / kMegabyte));
    Buffer pixels;
    pixels.resize(picture.pixel_bytes);
    if (picture.decoder_bytes <= memory_.decoder && own_bytes + memory_.decoder <= memory_.total)
        return finish(shared_decoder(), picture, pixels, conversion.output);
    decoder_.reset(); // Frees its pools.
    return finish(make_decoder(memory_.total - own_bytes), picture, pixels, conversion.output);
}

// Writes to a named pipe only if the user gave it as the output, not if it lies in the folder.
void JpegConverter::check_output(const std::string &output) const {
    if (std::error_code unknown; plan_.to_folder && fs::is_fifo(output, unknown))
        throw std::runtime_error(fmt::format("cannot write {}: it is a named pipe", output));
    if (output != "-")
        guard_.check(output);
}

blockwarp::JpegDecoder JpegConverter::make_decoder(std::size_t bytes) const {
    EngineOptions options = options_;
    options["max_memory"] = std::to_string(bytes / kMegabyte);
    return blockwarp::JpegDecoder(checked_string(BW_ENGINE_JPEG, options), &host_);
}

const blockwarp::JpegDecoder &JpegConverter::shared_decoder() {
    const std::scoped_lock lock(starting_);
    if (!decoder_)
        decoder_ = make_decoder(memory_.decoder);
    return *decoder_;
}

JpegConverter::Picture JpegConverter::probe(bw_jpeg_file file) {
    const bw_jpeg_info info = shared_decoder().probe(file);
    std::int32_t decoder_megabytes = 0;
    blockwarp::check(bw_jpeg_least_memory(file, &decoder_megabytes));
    const bool gray = info.format == BW_FORMAT_GRAY ||
                      (info.colour == BW_JPEG_COLOUR_GRAY && !options_.contains("output"));
    const std::ptrdiff_t row_bytes = std::ptrdiff_t{info.width} * (gray ? 1 : 3);
    return {.file = file,
            .image = {.size = sizeof(bw_image),
                      .width = info.width,
                      .height = info.height,
                      .format = gray ? BW_FORMAT_GRAY : BW_FORMAT_RGB,
                      .strides = {row_bytes}},
            .pixel_bytes = static_cast<std::size_t>(row_bytes * info.height),
            .decoder_bytes = decoder_megabytes * kMegabyte};
}

bw_jpeg_result JpegConverter::finish(const blockwarp::JpegDecoder &decoder, Picture picture,
                                     const Buffer &pixels, const std::string &output) const {
    picture.image.planes[0] = pixels.data();
    const bw_jpeg_result result = decoder.decode(picture.file, picture.image);
    if (plan_.to_folder)
        create_folder(fs::path(output).parent_path());
    write_still({picture.image, icc_profile_of(picture.file)}, plan_.format, output, guard_);
    return result;
}

} // namespace bw::cli
