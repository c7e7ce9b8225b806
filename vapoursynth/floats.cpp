#include "vapoursynth/floats.hpp"

#include "vapoursynth/image.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace bw::vs {
namespace {

constexpr const char *kOriginal = "blockwarp_original";

// IEEE's 16-bit float, for which C++20 has no type. Infinity and NaN become the largest number.
class Half {
public:
    explicit Half(float value) {
        const auto size = std::bit_cast<uint32_t>(std::abs(value) / kRebias);
        const uint32_t rounded = (size + (1U << (kDroppedBits - 1))) >> kDroppedBits;
        bits_ = static_cast<uint16_t>(std::min(rounded, kLargest) | (value < 0 ? kSign : 0));
    }

    explicit operator float() const {
        const float size = std::bit_cast<float>((bits_ & ~kSign) << kDroppedBits) * kRebias;
        return bits_ & kSign ? -size : size;
    }

private:
    static constexpr uint32_t kSign = 0x8000, kLargest = 0x7BFF, kDroppedBits = 13;
    static constexpr float kRebias = 0x1p112F; // The exponents' biases are 127 and 15.

    uint16_t bits_;
};

// integer = zero + unit * float
struct Scale {
    float zero, unit;
};

constexpr Scale kFull{0, 65535}, kLuma{16 << 8, 219 << 8}, kChroma{128 << 8, 224 << 8};

enum class Role { picture, alpha };

Scale scale_of(const Frame &frame, int plane, Role role) {
    if (role == Role::alpha || frame.format().colorFamily == cfRGB)
        return kFull;
    return plane == 0 ? kLuma : kChroma;
}

template <class Float>
void quantise_plane(const Frame &target, const Frame &floats, int plane, Scale scale) {
    const int width = target.width(plane);
    for (int y = 0; y < target.height(plane); ++y) {
        const Float *from = floats.row<Float>(plane, y);
        auto *to = target.row<uint16_t>(plane, y);
        for (int x = 0; x < width; ++x) {
            const float level = scale.zero + 0.5F + scale.unit * static_cast<float>(from[x]);
            to[x] = static_cast<uint16_t>(std::min(std::max(0.0F, level), 65535.0F)); // NaN is 0.
        }
    }
}

Frame quantised(const Frame &floats, Role role) {
    VSVideoFormat format = floats.format();
    if (format.sampleType == stInteger)
        return floats;
    const auto convert = format.bitsPerSample == 16 ? quantise_plane<Half> : quantise_plane<float>;
    format.sampleType = stInteger;
    format.bitsPerSample = 16;
    format.bytesPerSample = 2;

    Frame integers = floats.blank(format);
    for (int plane = 0; plane < format.numPlanes; ++plane)
        convert(integers, floats, plane, scale_of(floats, plane, role));
    integers.set_integer("_Range", scale_of(floats, 0, role).zero == 0);
    integers.attach(kOriginal, floats);
    if (const std::optional alpha = floats.attached(kAlpha))
        integers.attach(kAlpha, quantised(*alpha, Role::alpha));
    return integers;
}

bool is_unchanged(const Frame &result, const Frame &source, int plane) {
    for (int y = 0; y < result.height(plane); ++y) {
        const auto *row = result.row<uint16_t>(plane, y);
        if (!std::equal(row, row + result.width(plane), source.row<uint16_t>(plane, y)))
            return false;
    }
    return true;
}

template <class Float>
void expand_plane(const Frame &target, const Frame &result, int plane, Scale scale) {
    const int width = target.width(plane);
    for (int y = 0; y < target.height(plane); ++y) {
        const auto *from = result.row<uint16_t>(plane, y);
        auto *to = target.row<Float>(plane, y);
        for (int x = 0; x < width; ++x)
            to[x] = Float((static_cast<float>(from[x]) - scale.zero) / scale.unit);
    }
}

// Adds to the original what the filter has added to `source`.
template <class Float>
void amend_plane(const Frame &target, const Frame &result, const Frame &source, int plane,
                 Scale scale) {
    const Frame original = original_of(source);
    const int width = target.width(plane);
    for (int y = 0; y < target.height(plane); ++y) {
        const auto *before = source.row<uint16_t>(plane, y);
        const auto *after = result.row<uint16_t>(plane, y);
        const Float *from = original.row<Float>(plane, y);
        auto *to = target.row<Float>(plane, y);
        for (int x = 0; x < width; ++x)
            to[x] = Float(static_cast<float>(from[x]) +
                          static_cast<float>(after[x] - before[x]) / scale.unit);
    }
}

Frame restored(const Frame &result, const Frame &source, bool only_corrects, Role role) {
    const std::optional original = source.attached(kOriginal);
    if (!original)
        return result;
    const VSVideoFormat &format = original->format();
    const bool is_half = format.bitsPerSample == 16;
    const auto amend = is_half ? amend_plane<Half> : amend_plane<float>;
    const auto expand = is_half ? expand_plane<Half> : expand_plane<float>;

    Frame floats = original->blank(format);
    for (int plane = 0; plane < format.numPlanes; ++plane) {
        if (only_corrects || is_unchanged(result, source, plane))
            amend(floats, result, source, plane, scale_of(floats, plane, role));
        else
            expand(floats, result, plane, scale_of(floats, plane, role));
    }
    const std::optional alpha = result.attached(kAlpha);
    if (const std::optional source_alpha = source.attached(kAlpha); alpha && source_alpha)
        floats.attach(kAlpha, restored(*alpha, *source_alpha, only_corrects, Role::alpha));
    return floats;
}

class Quantiser final : public Node {
public:
    [[nodiscard]] Range needs(int number) const override { return {number, number}; }

    std::optional<Frame> make(int /*number*/, Range /*range*/,
                              std::span<const Frame> frames) override {
        return quantised(frames[0], Role::picture);
    }
};

} // namespace

Clip as_integers(const Clip &clip, int window) {
    constexpr int kLeastSlack = 16;
    const Core core = clip.core();
    VSVideoInfo info = clip.info();
    VSVideoFormat &format = info.format;
    check_format(format);
    if (format.sampleType == stFloat)
        core.api->queryVideoFormat(&format, format.colorFamily, stInteger, 16, format.subSamplingW,
                                   format.subSamplingH, core.handle);
    Clip integers = clip.through(std::make_unique<Quantiser>(), info, rpStrictSpatial);
    if (window > 1) {
        // Programs keep about as many requests open as there are threads.
        core.api->setCacheMode(integers.get(), cmForceEnable);
        core.api->setCacheOptions(integers.get(), 1,
                                  window + std::max(2 * core.threads(), kLeastSlack), -1);
    }
    return integers;
}

Frame original_of(const Frame &frame) {
    return frame.attached(kOriginal).value_or(frame);
}

Frame in_original_format(const Frame &result, const Frame &source, bool only_corrects) {
    return restored(result, source, only_corrects, Role::picture);
}

} // namespace bw::vs
