// Four 8-bit samples at a time, in one instruction where the vendor offers it.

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

// The word that starts `skip` bytes, 0 to 3, into `low`.
BW_KERNEL uint32_t straddling_word(uint32_t low, uint32_t high, uint32_t skip) {
#if defined(BW_HAVE_PTX)
    uint32_t result;
    __asm__("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(8 * skip));
    return result;
#elif defined(BW_HAVE_AMD_MEDIA_OPS)
    return amd_bytealign(high, low, skip);
#else
    return (uint32_t)(upsample(high, low) >> 8 * skip);
#endif
}
