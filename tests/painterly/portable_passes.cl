// The pass bodies as OpenCL C. It only has to compile.
#include "painterly/passes/slide.h"

void crew_sync(Member member);
void scratch_add(BW_LOCAL uint32_t *word, uint32_t value);
void scratch_max(BW_LOCAL uint32_t *word, uint32_t value);

#include "painterly/passes/bin.inl"
#include "painterly/passes/slide.inl"
