// The instruction sets that passes are compiled for, and the one that this processor runs.
#pragma once

#include <type_traits>

namespace bw {

#ifdef __x86_64__
constexpr bool kIsX86 = true;
#else
constexpr bool kIsX86 = false;
#endif

// `baseline` is what the whole program is compiled for, such as NEON. The others are x86's.
enum class InstructionSet { avx512, avx2, sse4, baseline };

template <InstructionSet kSet>
using For = std::integral_constant<InstructionSet, kSet>;

InstructionSet chosen_instruction_set();
// Such as "AVX2".
const char *instruction_set_name();

} // namespace bw
