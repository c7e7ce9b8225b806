// Takes any bytes for a stored profile of the JPEG model.
#include "base/error.hpp"
#include "jpeg_gpu/model/profile.hpp"
#include "tests/fuzz/comparison.hpp"

#include <cmath>
#include <fstream>

// NOLINTBEGIN(readability-identifier-naming)

// Leaves a valid profile for scripts/fuzz.sh to start from.
extern "C" int LLVMFuzzerInitialize(int * /*argc*/, char *** /*argv*/) {
    bw::jpeg::store_profile({"a CPU", "a GPU", bw::jpeg::built_in_model()}, "valid-profile.json");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, std::size_t size) try {
    using namespace bw::jpeg;
    constexpr const char *kPath = "fuzzed-profile.json";
    constexpr Load kLoad{.coefficients = 3e6, .coded_bytes = 4e5, .pixel_bytes = 6e6};
    std::ofstream(kPath, std::ios::binary) << std::string(data, data + size);
    const Profile profile = read_profile(kPath);
    for (int stage = 0; stage < kStageCount; ++stage) {
        const double seconds = profile.model.seconds(static_cast<Stage>(stage), kLoad);
        bw::fuzz::expect(std::isfinite(seconds) && seconds >= 0, "a prediction is a time");
    }
    return 0;
} catch (const bw::Error &error) {
    bw::fuzz::expect(error.status() == BW_ERROR_DATA, "a refusal blames the file");
    return 0;
}

// NOLINTEND(readability-identifier-naming)
