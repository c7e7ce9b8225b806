// A model that was fitted to a machine, as it is stored.
#pragma once

#include "jpeg_gpu/model/model.hpp"

#include <filesystem>

namespace bw::jpeg {

struct Profile {
    std::string processor, device; // By the names that the functions below give.
    Model model;
};

std::string processor_name();
std::string hardware_name(const Device &device);

// Throws, naming the cause, for a file that cannot be read, is damaged, or is of another version.
Profile read_profile(const std::filesystem::path &path);

// Throws if storing a profile there would destroy a file that is not, and never was, a profile.
void check_replaceable(const std::filesystem::path &path);
// Makes the folders on the way, and throws unless a profile could be stored there.
void prepare_to_store(const std::filesystem::path &path);
// A reader sees the old file or the new one, never a part.
void store_profile(const Profile &profile, const std::filesystem::path &path);

} // namespace bw::jpeg
