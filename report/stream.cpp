#include "report/stream.hpp"

#include "base/fail.hpp"

namespace bw::report {

Stream::Stream(me::Engine &engine, OverlayRenderer &overlays, std::string dump_path, Log log)
    : settings_(engine.settings()),
      overlays_(overlays),
      dump_path_(std::move(dump_path)),
      log_(std::move(log)),
      searches_(engine) {}

void Stream::resume(int64_t first_frame) {
    if (started_)
        fail(BW_ERROR_ARGUMENT, "a stream can be resumed only before its first frame");
    if (first_frame < 0)
        fail(BW_ERROR_ARGUMENT, "first_frame={}: must be 0 or more", first_frame);
    searches_.number_from(first_frame);
    resumed_ = true;
}

void Stream::start() {
    if (!started_ && !dump_path_.empty())
        dump_ = std::make_unique<Dump>(dump_path_,
                                       resumed_ ? Dump::Mode::resume : Dump::Mode::replace, log_);
    started_ = true;
}

bool Stream::send(const Image &image, double time) {
    failure_.run([&] {
        // Another stream begins, and adds to the dump as a new engine would.
        if (is_drained() && !searches_.has_failed()) {
            close_dump();
            started_ = false;
            resumed_ = true;
        }
    });
    start();
    const int64_t number = searches_.next_number();
    std::shared_ptr<const ColourCopy> colours = overlays_.keep_colours(image);
    if (!searches_.send(image, time))
        return false;
    colours_[number] = std::move(colours);
    return true;
}

void Stream::end() {
    start();
    failure_.run([&] { searches_.end(); });
}

void Stream::wait() {
    failure_.run([&] { searches_.wait(); });
}

std::unique_ptr<Field> Stream::receive() {
    return failure_.run([&] { return next_field(); });
}

std::unique_ptr<Field> Stream::next_field() {
    std::optional<me::Field> field = searches_.receive();
    if (!field) {
        if (is_drained()) {
            colours_.clear();
            close_dump();
        }
        return nullptr;
    }
    if (dump_) {
        dump_->write(view_with_dense_flow(*field));
        // A host that stops early, as ffmpeg -frames:v does, would not hear of a later failure.
        if (settings_.device.async_depth == 1)
            dump_->flush();
    }
    ReferenceColours references;
    for (const int distance : field->distances)
        references[distance] = colours_.at(field->frame + distance);
    colours_.erase(colours_.begin(),
                   colours_.upper_bound(field->frame - settings_.references.earlier));
    return std::make_unique<Field>(std::move(*field), std::move(references));
}

void Stream::close_dump() {
    const std::unique_ptr<Dump> dump = std::move(dump_);
    if (dump && !failure_.is_set() && !searches_.has_failed()) // Otherwise it is abandoned.
        dump->close();
}

} // namespace bw::report
