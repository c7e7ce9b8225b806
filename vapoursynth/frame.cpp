#include "vapoursynth/frame.hpp"

namespace bw::vs {

Frame Frame::blank(const VSVideoFormat &format) const {
    Frame made(core_,
               core_.api->newVideoFrame(&format, width(), height(), handle_.get(), core_.handle));
    made.owns_pixels_ = true;
    return made;
}

Frame Frame::relabelled() const {
    return {core_, core_.api->copyFrame(handle_.get(), core_.handle)};
}

const VSFrame *Frame::share() const {
    return core_.api->addFrameRef(handle_.get());
}

const VSVideoFormat &Frame::format() const {
    return *core_.api->getVideoFrameFormat(handle_.get());
}

int Frame::width(int plane) const {
    return core_.api->getFrameWidth(handle_.get(), plane);
}

int Frame::height(int plane) const {
    return core_.api->getFrameHeight(handle_.get(), plane);
}

std::ptrdiff_t Frame::stride(int plane) const {
    return core_.api->getStride(handle_.get(), plane);
}

uint8_t *Frame::data(int plane) const {
    return owns_pixels_ ? core_.api->getWritePtr(const_cast<VSFrame *>(handle_.get()), plane)
                        : const_cast<uint8_t *>(core_.api->getReadPtr(handle_.get(), plane));
}

const VSMap *Frame::properties() const {
    return core_.api->getFramePropertiesRO(handle_.get());
}

VSMap *Frame::own_properties() {
    return core_.api->getFramePropertiesRW(const_cast<VSFrame *>(handle_.get()));
}

std::optional<int64_t> Frame::integer(const char *key) const {
    int error = 0;
    const int64_t value = core_.api->mapGetInt(properties(), key, 0, &error);
    return error ? std::nullopt : std::optional(value);
}

std::optional<Frame> Frame::attached(const char *key) const {
    if (core_.api->mapGetType(properties(), key) != ptVideoFrame)
        return std::nullopt;
    int error = 0;
    const VSFrame *frame = core_.api->mapGetFrame(properties(), key, 0, &error);
    return error ? std::nullopt : std::optional(Frame(core_, frame));
}

void Frame::set_integer(const char *key, int64_t value) {
    core_.api->mapSetInt(own_properties(), key, value, maReplace);
}

void Frame::set_real(const char *key, double value) {
    core_.api->mapSetFloat(own_properties(), key, value, maReplace);
}

void Frame::attach(const char *key, const Frame &frame) {
    core_.api->mapSetFrame(own_properties(), key, frame.handle_.get(), maReplace);
}

void Frame::erase(const char *key) {
    core_.api->mapDeleteKey(own_properties(), key);
}

} // namespace bw::vs
