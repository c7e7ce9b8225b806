// Motion estimation on one device with one set of options. Not safe for concurrent use.
#pragma once

#include "me_core/overlay/painter.hpp"
#include "me_core/plan.hpp"

namespace bw::me {

class Engine {
public:
    Engine(Settings settings, std::shared_ptr<BufferPool> pool);

    [[nodiscard]] const Settings &settings() const { return settings_; }
    [[nodiscard]] const std::shared_ptr<BufferPool> &pool() const { return pool_; }

    // Queues the upload and returns.
    std::shared_ptr<const Picture> prepare(const Image &image);

    // Blocks. Throws unless the search is one that Search allows.
    std::unique_ptr<Field> search(Search search);

    void draw(const Field &field, const Image &canvas);

private:
    void check(const Search &search) const;

    Settings settings_;
    std::shared_ptr<BufferPool> pool_;
    std::shared_ptr<Queue> uploads_, searches_;
    Painter painter_;
};

} // namespace bw::me
