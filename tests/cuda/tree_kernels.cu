// The tree kernels alone. They are compiled for each architecture, for tree_budget.cu to read.
#include "me_core/cuda/search.cuh"

namespace bw::me::cuda {

using Kernel = void (*)(ScaledSearch);

extern const Kernel kTreeKernels[] = {
    search_candidates<ByteScanner<ByteSad>, kTree>, search_candidates<ByteScanner<ByteSsd>, kTree>,
    search_candidates<PairScanner<DeepSad>, kTree>, search_candidates<PairScanner<DeepSsd>, kTree>,
    search_candidates<PairScanner<Satd>, kTree>};

} // namespace bw::me::cuda
