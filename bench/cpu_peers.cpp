// One CPU thread against mestimate and serial C++, from frames in host memory to vectors.
#include "bench/peers/mestimate.hpp"
#include "bench/peers/serial.hpp"
#include "bench/player.hpp"
#include "bench/timing.hpp"

#include <fmt/core.h>

#include <map>

namespace bw::bench {
namespace {

constexpr int kRange = 16;
constexpr int kBlock = serial::kBlock;
constexpr int kPeerRuns = 3;

const std::string kOptions =
    fmt::format("search=full:block={}:range={}:subpel=1:goal=coding:rate_weight=0:"
                "backend=cpu:threads=1",
                kBlock, kRange);

// Our blocks by the x and y of their top left.
std::map<std::pair<int, int>, bw_block> our_blocks(const Gray &current, const Gray &reference) {
    std::map<std::pair<int, int>, bw_block> blocks;
    for (const bw_block &block :
         blockwarp::MotionEstimator(kOptions).estimate(current.image(), reference.image()))
        blocks[{block.x, block.y}] = block;
    return blocks;
}

void check_vector(const bw_block &ours, int x, int y, const char *peer) {
    if (ours.mv.x != 4 * x || ours.mv.y != 4 * y)
        throw std::runtime_error(
            fmt::format("{} has ({}, {}) for the block at ({}, {}), and we ({}, {})", peer, x, y,
                        ours.x, ours.y, ours.mv.x / 4, ours.mv.y / 4));
}

void check_serial(const Gray &current, const Gray &reference) {
    const auto ours = our_blocks(current, reference);
    const std::vector<serial::Motion> theirs = serial::search(current, reference, kRange);
    const int across = current.width / kBlock;
    for (int i = 0; i < std::ssize(theirs); ++i)
        check_vector(ours.at({i % across * kBlock, i / across * kBlock}), theirs[i].x, theirs[i].y,
                     "serial C++");
}

// mestimate settles ties as we do, but tries no candidate beyond its whole blocks.
void check_mestimate(const Gray &current, const Gray &reference) {
    const auto ours = our_blocks(current, reference);
    const auto is_inner = [](int position, int side) {
        return position >= kRange && position + kBlock + kRange <= side / kBlock * kBlock;
    };
    int checked = 0;
    for (const mestimate::Motion &theirs : mestimate::search(current, reference, kRange)) {
        if (is_inner(theirs.block_x, current.width) && is_inner(theirs.block_y, current.height)) {
            check_vector(ours.at({theirs.block_x, theirs.block_y}), theirs.x, theirs.y,
                         "mestimate");
            ++checked;
        }
    }
    if (checked == 0)
        throw std::runtime_error("mestimate gave no vector to compare with");
}

// `peer_seconds` times the search of its first frame in its second.
void report_against(const Context &context, const char *peer, std::optional<Target> target,
                    const std::function<double(const Gray &, const Gray &)> &peer_seconds) {
    const Clip clip = load_clip(context, kPeerRuns + 1);
    const blockwarp::MotionEstimator engine(kOptions);
    const double ours = 1 / Player(engine, clip.images()).frames_per_second(15, 1);
    const double theirs = median_of(kPeerRuns, [&](int run) {
        const size_t first = run % (clip.frames.size() - 1);
        return peer_seconds(clip.frames[first + 1], clip.frames[first]);
    });
    context.report({.name = "block 16, range 16",
                    .ours = ours * 1e3,
                    .peer = theirs * 1e3,
                    .against = peer,
                    .unit = "ms/search",
                    .better = Better::lower,
                    .target = target,
                    .device = device_name(kOptions),
                    .input = clip.name});
}

} // namespace

void cpu_mestimate(const Context &context) {
    const Ffmpeg ffmpeg;
    const Clip band = load_clip(context, 2, 1920, 256); // A whole frame takes it seconds.
    check_mestimate(band.frames[1], band.frames[0]);
    report_against(context, "mestimate=method=esa", Target{Target::ratio, 60},
                   [&](const Gray &current, const Gray &reference) {
                       return mestimate::seconds_per_search(ffmpeg, current, reference, kRange);
                   });
}

void cpu_serial(const Context &context) {
    const Clip pair = load_clip(context, 2);
    check_serial(pair.frames[1], pair.frames[0]);
    report_against(context, "serial C++", {}, [](const Gray &current, const Gray &reference) {
        return seconds_of([&] { serial::search(current, reference, kRange); });
    });
}

} // namespace bw::bench
