// The CUDA back end: a kernel for every pass.
#include "cuda/team.cuh"
#include "me_core/backends.hpp"
#include "me_core/cuda/packed.cuh"

#include <type_traits>

namespace bw::me::cuda {
namespace {

using namespace bw::cuda;

#include "me_core/cuda/tile.inl"
#include "me_core/flow/packed_window.inl"

#include "me_core/passes/bodies.inl"

BW_ME_PASSES(BW_DEFINE_CUDA_LAUNCHER)

void launch_pass(Queue &queue, const ExhaustivePass &pass) {
    search_exhaustively(queue, pass);
}

} // namespace

void run(Queue &queue, const Pass &pass) {
    std::visit([&](const auto &chosen) { launch_pass(queue, chosen); }, pass);
}

} // namespace bw::me::cuda
