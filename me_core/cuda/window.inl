// The flow's primitives, as flow/window.inl describes them. Lanes share out a window's rows, each
// of which is four words.

constexpr int kWindowWords = 2 * kWindowSize / 4;

struct WindowRow {
    uint32_t words[kWindowWords];
};

// Five aligned words hold the row, and also the one two bytes to its right.
__device__ inline WindowRow load_window_row(const uint8_t *row, int half_x) {
    const auto misalignment = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(row) & 2);
    const auto *aligned = reinterpret_cast<const uint32_t *>(row - misalignment);
    WindowRow result;
    uint32_t low = __ldg(aligned);
    BW_UNROLL
    for (int i = 0; i < kWindowWords; ++i) {
        const uint32_t high = __ldg(aligned + i + 1);
        result.words[i] = __funnelshift_r(low, high, 8 * misalignment);
        if (half_x)
            result.words[i] =
                __vavgu4(result.words[i], __funnelshift_rc(low, high, 8 * misalignment + 16));
        low = high;
    }
    return result;
}

__device__ inline uint32_t window_texture(Team team, const uint8_t *current, int stride) {
    uint32_t sum = 0;
    for (int y = team.lane; y < kWindowSize; y += team.size) {
        const auto *words = reinterpret_cast<const uint32_t *>(current + y * stride);
        BW_UNROLL
        for (int i = 0; i < kWindowWords; ++i)
            sum = add_sad4(__ldg(words + i), kFlatSlope * 0x01010101U, sum);
    }
    return sum;
}

__device__ inline uint32_t window_distance(Team team, const uint8_t *current,
                                           const uint8_t *reference, int stride, int half_x,
                                           int half_y) {
    uint32_t sum = 0;
    BW_UNROLL
    for (int y = team.lane; y < kWindowSize; y += team.size) {
        const auto *words = reinterpret_cast<const uint32_t *>(current + y * stride);
        const WindowRow upper = load_window_row(reference + y * stride, half_x);
        const WindowRow lower =
            half_y ? load_window_row(reference + (y + 1) * stride, half_x) : upper;
        BW_UNROLL
        for (int i = 0; i < kWindowWords; ++i)
            sum = add_sad4(__ldg(words + i),
                           half_y ? __vavgu4(upper.words[i], lower.words[i]) : upper.words[i], sum);
    }
    return sum;
}
