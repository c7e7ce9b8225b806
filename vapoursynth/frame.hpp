// An owner for VapourSynth's frames.
#pragma once

#include <VapourSynth4.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace bw::vs {

struct Core {
    const VSAPI *api;
    VSCore *handle;

    [[nodiscard]] int threads() const {
        VSCoreInfo info{};
        api->getCoreInfo(handle, &info);
        return info.numThreads;
    }
};

// Copies share the frame. Only a frame that blank() or relabelled() has made may be changed.
class Frame {
public:
    Frame(Core core, const VSFrame *owned) : core_(core), handle_(owned, core.api->freeFrame) {}

    // A frame with this one's size and properties, whose pixels are yet to be written.
    [[nodiscard]] Frame blank(const VSVideoFormat &format) const;
    // A frame that shares this one's pixels, and has properties of its own.
    [[nodiscard]] Frame relabelled() const;
    // A reference for VapourSynth to own.
    [[nodiscard]] const VSFrame *share() const;

    [[nodiscard]] const VSVideoFormat &format() const;
    [[nodiscard]] int width(int plane = 0) const;
    [[nodiscard]] int height(int plane = 0) const;
    [[nodiscard]] std::ptrdiff_t stride(int plane) const;

    template <class Sample>
    [[nodiscard]] Sample *row(int plane, int y) const {
        return reinterpret_cast<Sample *>(data(plane) + y * stride(plane));
    }

    // Properties. Any may be absent.
    [[nodiscard]] std::optional<int64_t> integer(const char *key) const;
    [[nodiscard]] std::optional<Frame> attached(const char *key) const;
    void set_integer(const char *key, int64_t value);
    void set_real(const char *key, double value);
    void attach(const char *key, const Frame &frame);
    void erase(const char *key);

private:
    [[nodiscard]] uint8_t *data(int plane) const;
    [[nodiscard]] const VSMap *properties() const;
    [[nodiscard]] VSMap *own_properties();

    Core core_;
    std::shared_ptr<const VSFrame> handle_;
    bool owns_pixels_ = false;
};

} // namespace bw::vs
