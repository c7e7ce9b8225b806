// A filter's result: the API's bw_frame, and the memory behind it.
#pragma once

#include "base/home_process.hpp"
#include "runtime/filter/filter.hpp"

namespace bw {

class Result : public bw_frame, public Immovable {
public:
    // With the layout and the times of `frame`, and its kind of memory. `names` are those of its
    // measures.
    Result(std::shared_ptr<BufferPool> pool, Batch &batch, const Frame &frame,
           std::span<const char *const> names);

    [[nodiscard]] FilterTarget target() const { return {canvas_, measured_}; }
    // After the filter's passes have been queued.
    void queue_download(Batch &batch) const;

    // Once the batch is done.
    void read_measures();

    // Once the batch is done. As bw_frame_copy().
    void copy_to(const Image &target) const;

    HomeProcess home;

private:
    std::shared_ptr<BufferPool> pool_;
    Image canvas_, picture_; // They differ if the result is downloaded.
    std::size_t bytes_;
    int32_t *measured_ = nullptr;
    std::shared_ptr<Buffer> measured_on_host_;
    std::vector<double> values_;
    std::shared_ptr<Buffer> buffer_;    // The picture's.
    mutable std::vector<Batch> copies_; // Last, so that they end before the buffer is reused.
};

} // namespace bw
