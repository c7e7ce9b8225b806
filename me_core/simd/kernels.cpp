// The CPU back end: every pass compiled for each instruction set, and spread over threads.
#include "base/parallel.hpp"
#include "me_core/backends.hpp"
#include "runtime/solo_team.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "me_core/simd/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bw::me::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace solo;

#include "me_core/simd/tile.inl"
#include "me_core/simd/window.inl"

#include "me_core/passes/bodies.inl"

BW_ME_PASSES(BW_DEFINE_SOLO_RUNNER)

void run_range(const Pass &pass, int first, int last) {
    std::visit(
        [&](const auto &chosen) {
            if constexpr (requires { chosen.grid; })
                run_items(chosen, first, last);
        },
        pass);
}

const char *target_name() {
    return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

} // namespace
} // namespace bw::me::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bw::me::simd {

HWY_EXPORT(run_range);
HWY_EXPORT(target_name);

void run(const ThreadPool &threads, const Pass &pass) {
    std::visit(
        [&](const auto &chosen) {
            if constexpr (requires { chosen.grid; })
                threads.for_ranges(chosen.grid.columns * chosen.grid.rows,
                                   [&](int first, int last) {
                                       HWY_DYNAMIC_DISPATCH(run_range)(pass, first, last);
                                   });
            else
                search_exhaustively(threads, chosen);
        },
        pass);
}

const char *instruction_set() {
    return HWY_DYNAMIC_DISPATCH(target_name)();
}

} // namespace bw::me::simd
#endif
