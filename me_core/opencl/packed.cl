// Four 8-bit samples at a time, in one instruction where the vendor offers it.
#include "base/portable.h"

#ifdef BW_HAVE_AMD_MEDIA_OPS
#pragma OPENCL EXTENSION cl_amd_media_ops : enable
#endif

BW_KERNEL uint32_t add_sad4(uint32_t a, uint32_t b, uint32_t sum) {
#if defined(BW_HAVE_PTX)
    uint32_t result;
    __asm__("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(sum));
    return result;
#elif defined(BW_HAVE_AMD_MEDIA_OPS)
    return amd_sad(a, b, sum);
#else
    const uint32_t bytes = as_uint(abs_diff(as_uchar4(a), as_uchar4(b)));
    const uint32_t pairs = (bytes & 0x00ff00ff) + (bytes >> 8 & 0x00ff00ff);
    return sum + (pairs & 0xffff) + (pairs >> 16);
#endif
}

// The word that starts `skip` bytes, 0 to 4, into `low`.
BW_KERNEL uint32_t straddling_word(uint32_t low, uint32_t high, uint32_t skip) {
#if defined(BW_HAVE_PTX)
    uint32_t result;
    __asm__("shf.r.clamp.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(8 * skip));
    return result;
#elif defined(BW_HAVE_AMD_MEDIA_OPS)
    return skip == 4 ? high : amd_bytealign(high, low, skip);
#else
    return (uint32_t)(upsample(high, low) >> 8 * skip);
#endif
}

BW_KERNEL uint32_t average4(uint32_t a, uint32_t b) {
    return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f);
}

BW_KERNEL uint32_t load_word(__global const uint8_t *aligned) {
    return *(__global const uint32_t *)aligned;
}

// Eight bytes from any address. It may read up to 4 more on either side.
BW_KERNEL uint2 load_unaligned(__global const uint8_t *address) {
    const uint32_t skip = (uint32_t)((uintptr_t)address & 3);
    __global const uint8_t *aligned = address - skip;
    const uint32_t middle = load_word(aligned + 4);
    return (uint2)(straddling_word(load_word(aligned), middle, skip),
                   straddling_word(middle, load_word(aligned + 8), skip));
}
