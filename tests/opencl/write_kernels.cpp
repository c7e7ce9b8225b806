// Writes the text of every program that a GPU's driver may be given into the current folder, for
// test_compilers.py.
#include "api/filters.hpp"
#include "api/opencl_trial.hpp"
#include "me_core/dense/quantise.h"
#include "me_core/engine.hpp"
#include "me_core/passes/exhaustive.h"
#include "me_core/passes/prediction.h"
#include "opencl/programs.hpp"
#include "painterly/plan.hpp"
#include "tests/opencl/recorder.hpp"

#include <fmt/core.h>

#include <fstream>
#include <set>

namespace bw::test {
namespace {

using Pool = std::shared_ptr<BufferPool>;

Image blank_image(bw_format format, int depth, bw_alpha alpha = BW_ALPHA_IGNORED) {
    constexpr int kSide = 256;
    static std::array<uint16_t, std::size_t{4} * kSide * kSide> samples{};
    bw_image view{.size = sizeof view,
                  .width = kSide,
                  .height = kSide,
                  .format = format,
                  .bit_depth = depth,
                  .planes = {samples.data()},
                  .strides = {sizeof samples / kSide}};
    view.alpha = alpha;
    return Image(view);
}

void launch_exhaustive_searches(const Pool &pool) {
    const Batch batch(pool, pool->device().make_queue());
    me::ExhaustivePass pass{};
    for (int block = 0; block <= me::kCtuSize; block = std::max(2 * block, me::kCellSize)) {
        pass.layout = me::make_layout(1, 1, block);
        for (const int depth : {8, 10}) {
            pass.current.depth = depth;
            pass.model = me::cost_model(me::read_settings(""), depth);
            for (const int range : {1, me::kMaxRange}) {
                pass.range = range;
                run(batch, pass);
            }
        }
    }
}

void launch_searches(const Pool &pool) {
    for (const char *options : {"dense=1", "goal=coding"}) {
        me::Engine engine(me::read_settings(options), pool);
        const auto picture = engine.prepare(blank_image(BW_FORMAT_GRAY, 8));
        Batch batch(pool, pool->device().make_queue());
        me::queue_search(batch, engine.settings(), {picture, {{picture, -1}, {picture, -2}}});
        if (engine.settings().goal == me::Goal::coding)
            engine.request_hints({picture, {{{{picture}, {picture, 1}}, {{picture}}}}});
        else
            run(batch, me::QuantisePass{.grid = {1, 1}});
        run(batch, me::PredictionPass{.grid = {1, 1}});
    }
}

void launch_brushes(const Pool &pool, const Image &image) {
    for (int radius = 1; radius <= paint::kMaxRadius; ++radius) {
        for (const int levels : {2, paint::kMaxLevels}) {
            Batch batch(pool, pool->device().make_queue());
            paint::queue_painting(batch, image, image, {radius, levels});
        }
    }
}

void launch_filters(const Pool &pool) {
    api::lookahead_trial().results(pool);
    api::prefilter_trial().results(pool);
    for (const FilterType *type : api::filter_types())
        api::filter_trial(*type).results(pool);
    for (const bw_format format : {BW_FORMAT_GRAY, BW_FORMAT_RGBA})
        for (const int depth : {8, 10, 16})
            for (const bw_alpha alpha : {BW_ALPHA_IGNORED, BW_ALPHA_STRAIGHT})
                launch_brushes(pool, blank_image(format, depth, alpha));
}

} // namespace
} // namespace bw::test

int main() try {
    using namespace bw;
    std::set<std::pair<const char *, std::string>> written;
    const auto pool = test::Recorder::open_pool(
        {true, 24, 256, 64 << 10, INT32_MAX, INT64_MAX},
        [&](const opencl::Launch &launch, const opencl::KernelQueue::PassWords &pass) {
            if (written.emplace(launch.source, launch.definitions).second)
                std::ofstream(fmt::format("{}.cl", written.size())) << source_of(launch, pass);
        });
    test::launch_exhaustive_searches(pool);
    test::launch_searches(pool);
    test::launch_filters(pool);
} catch (const std::exception &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
