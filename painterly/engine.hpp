// Oil paint on one device, a picture at a time or as a stream. include/blockwarp/oilpaint.h has the
// contract of each call. Not safe for concurrent use.
#pragma once

#include "painterly/settings.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/stream_end.hpp"
#include "runtime/transfer.hpp"

namespace bw::paint {

class Engine {
public:
    Engine(OptionValues values, const std::shared_ptr<BufferPool> &pool);

    void adjust(std::string_view options) { values_ = values_.adjusted(options); }

    void paint(const Image &source, const Image &target);

    // False if frames have to be received first.
    [[nodiscard]] bool send(const Image &source, const Image &target);
    void end() { end_.set(); }
    // False if there is none to give yet, or none left.
    [[nodiscard]] bool receive();
    [[nodiscard]] bool is_drained() const { return end_.is_set() && stream_.empty(); }

private:
    void submit(Pipeline<Delivery> &pipeline, const Image &source, const Image &target) const;

    OptionValues values_;
    Pipeline<Delivery> singles_, stream_;
    StreamEnd end_;
};

} // namespace bw::paint
