// The reference back end: every pass, one item after another, on scalar primitives.
#include "base/parallel.hpp"
#include "me_core/backends.hpp"
#include "runtime/solo_team.hpp"

namespace bw::me::reference {
namespace {

using namespace solo;

#include "me_core/reference/tile.inl"
#include "me_core/reference/window.inl"

#include "me_core/passes/bodies.inl"

BW_ME_PASSES(BW_DEFINE_SOLO_RUNNER)

} // namespace

void run(const ThreadPool &threads, const Pass &pass) {
    std::visit(
        [&](const auto &chosen) {
            if constexpr (requires { chosen.grid; })
                threads.for_ranges(chosen.grid.columns * chosen.grid.rows,
                                   [&](int first, int last) { run_items(chosen, first, last); });
            else
                search_exhaustively(threads, chosen);
        },
        pass);
}

} // namespace bw::me::reference
