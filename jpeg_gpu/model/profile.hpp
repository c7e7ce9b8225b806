// Reads and writes the profile: a model that was fitted to one machine.
#pragma once

#include "jpeg_gpu/model/model.hpp"

#include <filesystem>

namespace bw::jpeg {

struct Profile {
    std::string processor, device; // From processor_name() and hardware_name().
    Model model;
};

std::string processor_name();
std::string hardware_name(const Device &device);

// Throws, naming the cause, for a file that cannot be read, is damaged, or is of another version.
Profile read_profile(const std::filesystem::path &path);

// Throws if `path` holds a file that is not a profile, not even a damaged one.
void check_replaceable(const std::filesystem::path &path);
// Makes the folders on the way, and throws unless a profile could be stored there.
void prepare_to_store(const std::filesystem::path &path);
// A reader sees the old file or the new one, never a part.
void store_profile(const Profile &profile, const std::filesystem::path &path);

} // namespace bw::jpeg
