// The tree kernels alone. They are compiled for each architecture, for tree_budget.cu to read.
#include "me_core/cuda/search.cuh"

namespace bw::me::cuda {

using Kernel = void (*)(ExhaustivePass, KeyScale);

extern const Kernel kTreeKernels[] = {
    search_patch<ByteScanner<ByteSad>, kTree>, search_patch<ByteScanner<ByteSsd>, kTree>,
    search_patch<PairScanner<DeepSad>, kTree>, search_patch<PairScanner<DeepSsd>, kTree>,
    search_patch<PairScanner<Satd>, kTree>};

} // namespace bw::me::cuda
