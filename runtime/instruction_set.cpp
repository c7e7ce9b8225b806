#include "runtime/instruction_set.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/instruction_set.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

namespace bw::HWY_NAMESPACE {
namespace {

int64_t highway_target() {
    return HWY_TARGET;
}

} // namespace
} // namespace bw::HWY_NAMESPACE

#if HWY_ONCE
namespace bw {

HWY_EXPORT(highway_target);

// Highway numbers its better targets lower.
InstructionSet chosen_instruction_set() {
    const int64_t target = HWY_DYNAMIC_DISPATCH(highway_target)();
    if (!kIsX86 || target > HWY_SSE4)
        return InstructionSet::baseline;
    if (target == HWY_SSE4)
        return InstructionSet::sse4;
    return target == HWY_AVX2 ? InstructionSet::avx2 : InstructionSet::avx512;
}

const char *instruction_set_name() {
    return chosen_instruction_set() == InstructionSet::avx512
               ? "AVX-512"
               : hwy::TargetName(HWY_DYNAMIC_DISPATCH(highway_target)());
}

} // namespace bw
#endif
