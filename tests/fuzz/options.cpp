// Takes any bytes for an option string of each engine, and for the value of a path.
#include "base/error.hpp"
#include "jpeg_gpu/settings.hpp"
#include "painterly/settings.hpp"
#include "report/settings.hpp"
#include "tests/fuzz/comparison.hpp"

#include <blockwarp/blockwarp.hpp>

namespace {

using bw::fuzz::expect;

template <class Read>
void accepts_or_explains(Read read, std::string_view text) try {
    (void)read(text);
} catch (const bw::Error &error) {
    expect(error.status() == BW_ERROR_OPTION, "a refusal blames the options");
    expect(*error.what() != '\0', "a refusal has a message");
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, std::size_t size) {
    std::string text(data, data + size);
    std::erase(text, '\0'); // The API takes C strings.
    accepts_or_explains(bw::report::read_settings, text);
    accepts_or_explains(
        [](std::string_view options) {
            return bw::OptionValues(bw::paint::option_table(), options);
        },
        text);
    accepts_or_explains(bw::jpeg::read_settings, text);

    if (text.empty())
        return 0; // An empty path is not a value.
    const bw::OptionValues values(bw::report::option_table(), "dump=" + blockwarp::escape(text));
    expect(values.text("dump") == text, "an escaped value comes back whole");
    return 0;
}
