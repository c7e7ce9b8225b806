// Writes the text of every program that a GPU's driver may be given into the current folder, for
// test_compilers.py.
#include "me_core/opencl/kernels.hpp"
#include "me_core/settings.hpp"
#include "opencl/programs.hpp"
#include "painterly/plan.hpp"
#include "tests/opencl/recorder.hpp"

#include <fmt/core.h>

#include <fstream>
#include <set>

namespace bw::test {
namespace {

template <class Pass>
void launch_variants(Queue &queue, Pass pass) {
    pass.grid = {1, 1};
    if constexpr (requires { pass.slice; })
        pass.slice.layout = me::make_layout(1, 1, 0);
    me::opencl::run(queue, pass);
}

void launch_variants(Queue &queue, me::ExhaustivePass pass) {
    for (int block = 0; block <= me::kCtuSize; block = std::max(2 * block, me::kCellSize)) {
        pass.layout = me::make_layout(1, 1, block);
        for (const int depth : {8, 10}) {
            pass.current.depth = depth;
            pass.model = me::cost_model(me::read_settings(""), depth);
            for (const int range : {1, me::kMaxRange}) {
                pass.range = range;
                me::opencl::run(queue, pass);
            }
        }
    }
}

template <class... Passes>
void launch_searches(Queue &queue, std::type_identity<std::variant<Passes...>> /*list*/) {
    (launch_variants(queue, Passes{}), ...);
}

void launch_brushes(const std::shared_ptr<BufferPool> &pool, const Image &image) {
    for (int radius = 1; radius <= paint::kMaxRadius; ++radius) {
        for (const int levels : {2, paint::kMaxLevels}) {
            Batch batch(pool, pool->device().make_queue());
            paint::queue_painting(batch, image, image, {radius, levels});
        }
    }
}

void launch_paintings(const std::shared_ptr<BufferPool> &pool) {
    std::array<uint16_t, 16> samples{};
    bw_image view{.size = sizeof view,
                  .width = 2,
                  .height = 2,
                  .planes = {samples.data()},
                  .strides = {sizeof samples / 2}};
    for (const bw_format format : {BW_FORMAT_GRAY, BW_FORMAT_RGBA})
        for (const int depth : {8, 10, 16})
            for (const bw_alpha alpha : {BW_ALPHA_IGNORED, BW_ALPHA_STRAIGHT}) {
                view.format = format;
                view.bit_depth = depth;
                view.alpha = alpha;
                launch_brushes(pool, Image(view));
            }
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
    test::launch_searches(*pool->device().make_queue(), std::type_identity<me::Pass>());
    test::launch_paintings(pool);
} catch (const std::exception &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
