#include "jpeg_gpu/model/profile.hpp"

#include "base/fail.hpp"
#include "base/output/file.hpp"
#include "runtime/device_options.hpp"
#include "runtime/host.hpp"

#include <nlohmann/json.hpp>

#include <unistd.h>

#include <cstring>
#include <fstream>

namespace bw::jpeg {
namespace {

using Json = nlohmann::json;

constexpr const char *kFormat = "blockwarp JPEG profile";
constexpr int kVersion = 1;
constexpr std::uintmax_t kMostBytes = 1 << 20;

// In the order of Stage.
constexpr std::array<const char *, kStageCount> kStageNames{
    "libjpeg",  "huffman", "progressive", "simd", "dispatch", "device",
    "transfer", "unstage", "crowding",    "gpu",  "gpu_file", "download"};

constexpr std::array<std::pair<const char *, double Cost::*>, 5> kLinearTerms{{
    {"per_coefficient", &Cost::per_coefficient},
    {"per_pixel_byte", &Cost::per_pixel_byte},
    {"fixed", &Cost::fixed},
    {"per_size", &Cost::per_size},
    {"per_coded_byte", &Cost::per_coded_byte},
}};

double read_number(const Json &object, const char *key, double low, double high) {
    const auto value = object.at(key).get<double>();
    if (value < low || value > high)
        fail(BW_ERROR_DATA, "it is damaged: {}={} is not {} to {}", key, value, low, high);
    return value;
}

// Bounding the correction keeps every prediction finite.
bool is_plausible(const Polynomial &correction) {
    double bound = 0;
    for (const double value :
         {correction.low[0], correction.low[1], correction.high[0], correction.high[1]})
        bound += std::abs(value);
    for (const double coefficient : correction.coefficients)
        bound += std::abs(coefficient);
    return std::ssize(correction.coefficients) == correction.term_count() && bound < 500;
}

Cost read_cost(const Json &stages, const char *name) {
    const Json &stage = stages.at(name);
    Cost cost;
    for (const auto &[key, member] : kLinearTerms)
        cost.*member = read_number(stage, key, 0, 1);
    cost.correction = {
        .degree = static_cast<int>(read_number(stage, "degree", 0, Polynomial::kMaxDegree)),
        .low = stage.at("low"),
        .high = stage.at("high"),
        .coefficients = stage.at("coefficients")};
    if (!is_plausible(cost.correction))
        fail(BW_ERROR_DATA, "it is damaged: the polynomial of '{}' makes no sense", name);
    return cost;
}

Json json_of(const Cost &cost) {
    Json stage{{"degree", cost.correction.degree},
               {"low", cost.correction.low},
               {"high", cost.correction.high},
               {"coefficients", cost.correction.coefficients}};
    for (const auto &[key, member] : kLinearTerms)
        stage[key] = cost.*member;
    return stage;
}

std::string read_text(const std::filesystem::path &path) {
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path, error);
    if (error)
        fail(BW_ERROR_IO, "it cannot be read: {}", error.message());
    std::string text(std::min(bytes, kMostBytes), '\0');
    if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)))
        fail(BW_ERROR_IO, "it cannot be read: {}", std::strerror(errno));
    return text;
}

// True for a profile of any version, even one that is cut short before it names its format.
bool resembles_profile(std::string_view text) {
    constexpr std::string_view kOpening = "{\n \"chunk_bytes\":";
    return text.starts_with(kOpening.substr(0, text.size())) ||
           (text.starts_with('{') && text.find(fmt::format("\"{}\"", kFormat)) != text.npos);
}

[[noreturn]] void fail_to_store(const std::filesystem::path &path, const std::string &cause) {
    fail(BW_ERROR_IO, "cannot store the profile {}: {}", path.string(), cause);
}

} // namespace

std::string processor_name() {
    return open_host_device(Backend::reference, 1)->info().name;
}

std::string hardware_name(const Device &device) {
    return device.is_host() ? backend_name(device.backend()) : device.info().name;
}

Profile read_profile(const std::filesystem::path &path) try {
    const Json json = Json::parse(read_text(path));
    if (json.at("format") != kFormat)
        fail(BW_ERROR_DATA, "it is not a {}", kFormat);
    if (json.at("version") != kVersion)
        fail(BW_ERROR_DATA, "it is of version {}, and this release reads {}",
             json.at("version").dump(), kVersion);
    Profile profile{.processor = json.at("processor"),
                    .device = json.at("device"),
                    .model = {.chunk_bytes = read_number(json, "chunk_bytes", 1, 1e9),
                              .start_seconds = read_number(json, "start_seconds", 0, 1e3)}};
    for (int stage = 0; stage < kStageCount; ++stage)
        profile.model.costs[stage] = read_cost(json.at("stages"), kStageNames[stage]);
    return profile;
} catch (const Json::exception &error) {
    const std::string_view what = error.what(); // It begins with a code in brackets.
    fail(BW_ERROR_DATA, "it is damaged: {}", what.substr(what.find(' ') + 1, 120));
}

void check_replaceable(const std::filesystem::path &path) try {
    std::error_code error;
    if (std::filesystem::is_regular_file(path, error) && !resembles_profile(read_text(path)))
        fail(BW_ERROR_IO, "it is there, and is not a {}; remove it, or name another file", kFormat);
} catch (const Error &error) {
    fail_to_store(path, error.what());
}

void prepare_to_store(const std::filesystem::path &path) {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    if (std::filesystem::create_directories(folder, error); error)
        fail_to_store(path, error.message());
    if (access(folder.c_str(), W_OK) != 0)
        fail_to_store(path, std::strerror(errno));
    if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error))
        fail_to_store(path, "it is there, and is not a file");
}

void store_profile(const Profile &profile, const std::filesystem::path &path) {
    Json json{{"format", kFormat},
              {"version", kVersion},
              {"processor", profile.processor},
              {"device", profile.device},
              {"chunk_bytes", profile.model.chunk_bytes},
              {"start_seconds", profile.model.start_seconds}};
    for (int stage = 0; stage < kStageCount; ++stage)
        json["stages"][kStageNames[stage]] = json_of(profile.model.costs[stage]);

    prepare_to_store(path);
    output::write_file(path, json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

} // namespace bw::jpeg
