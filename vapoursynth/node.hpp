// VapourSynth's protocol of requests, so that a filter only says which frames it needs and what it
// makes of them.
#pragma once

#include "vapoursynth/frame.hpp"

#include <blockwarp/core.h>

#include <span>
#include <string>

namespace bw::vs {

// Frame numbers, both ends included.
struct Range {
    int first, last;

    bool operator==(const Range &) const = default;
};

// A filter of one clip. Several threads call it at once, and it reports errors by throwing.
class Node {
public:
    Node() = default;
    Node(const Node &) = delete;
    Node &operator=(const Node &) = delete;
    virtual ~Node() = default;

    [[nodiscard]] virtual Range needs(int number) const = 0;
    // `frames` are those of `range`. Gives nothing if they have changed what needs() says, and is
    // then called again with those frames.
    [[nodiscard]] virtual std::optional<Frame> make(int number, Range range,
                                                    std::span<const Frame> frames) = 0;
};

// A clip, in a call of the function `name`.
class Clip {
public:
    Clip(Core core, std::string name, VSNode *owned)
        : core_(core), name_(std::move(name)), handle_(owned, core.api->freeNode) {}

    [[nodiscard]] Core core() const { return core_; }
    [[nodiscard]] VSNode *get() const { return handle_.get(); }
    [[nodiscard]] const VSVideoInfo &info() const { return *core_.api->getVideoInfo(get()); }
    // As users are to read it.
    [[nodiscard]] std::string message(const char *text) const;
    // Passes an engine's log to VapourSynth's. This object must outlive the engine.
    [[nodiscard]] bw_host host() const;

    // What `node` makes of this clip.
    [[nodiscard]] Clip through(std::unique_ptr<Node> node, const VSVideoInfo &info,
                               VSRequestPattern pattern) const;

private:
    Core core_;
    std::string name_;
    std::shared_ptr<VSNode> handle_;
};

} // namespace bw::vs
