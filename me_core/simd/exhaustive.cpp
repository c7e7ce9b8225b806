// The exhaustive search on vector instructions and threads. Lanes are adjacent candidates.
#include "me_core/passes/exhaustive.h"
#include "runtime/host.hpp"

#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "me_core/simd/exhaustive.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR
#include "me_core/simd/exhaustive/ctu_search-inl.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace bw::me::simd::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

template <class Key>
void search_with_keys(const ThreadPool &threads, const ExhaustivePass &pass) {
    threads.for_ranges(ctu_count(pass.layout), [&](int first, int last) {
        // Too large for the stack of a caller's thread.
        const auto search = std::make_unique<CtuSearch<Key>>(pass);
        for (int ctu = first; ctu < last; ++ctu) {
            const int ctu_x = ctu % pass.layout.ctu_columns;
            const int ctu_y = ctu / pass.layout.ctu_columns;
            if (is_wanted(&pass, ctu_x, ctu_y))
                search->run(threads, ctu_x, ctu_y);
        }
    });
}

void search_picture(Queue &queue, const ExhaustivePass &pass) {
    if (spare_bits<uint32_t>(pass) >= kMinStepBits)
        search_with_keys<uint32_t>(threads_of(queue), pass);
    else
        search_with_keys<int64_t>(threads_of(queue), pass);
}

#else

// Highway's last resort has a single lane, which cannot be split into halves or bytes.
void search_picture(Queue &queue, const ExhaustivePass &pass) {
    launch(On<Backend::reference>(), queue, pass, {});
}

#endif

} // namespace
} // namespace bw::me::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bw::me::simd {

HWY_EXPORT(search_picture);

static void search(Queue &queue, const ExhaustivePass &pass) {
    HWY_DYNAMIC_DISPATCH(search_picture)(queue, pass);
}

} // namespace bw::me::simd

void bw::me::launch(On<Backend::cpu> /*backend*/, Queue &queue, const ExhaustivePass &pass,
                    const LaunchShape & /*shape*/) {
    simd::search(queue, pass);
}
#endif
