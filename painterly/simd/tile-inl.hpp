// Paints one tile on a CPU, in a time per pixel that hardly depends on the radius.
//
// Every column has a histogram of the square's rows, which a step down changes by two pixels.
// Along a row the square's counts gain one column and lose one, a vector of bins at a time. Sums
// are wanted only for the bins that win, so a bin's are brought up to date when it does.
//
// Compiled once for each instruction set, inside its namespace.

// A Tally: three sums and the count.
using Totals = int32_t __attribute__((vector_size(16)));
// Every sum that becomes one of these is below 2^53, and no mean is nearer than 2^-38 to a half
// without being one. So doubles give the integer formula's results.
using RealTotals = double __attribute__((vector_size(32)));

// Deep samples times their weights outgrow 32 bits, so their low and high bytes are summed apart.
struct SplitTotals {
    Totals low{}, high{}; // The count is in `low`.

    SplitTotals operator+(const SplitTotals &other) const {
        return {low + other.low, high + other.high};
    }
    SplitTotals operator-(const SplitTotals &other) const {
        return {low - other.low, high - other.high};
    }
    int64_t operator[](int lane) const { return low[lane] + (int64_t{high[lane]} << 8); }
};

struct Rectangle {
    int left, top, right, bottom; // The last two are one past the end.
};

// If kWeighted, a pixel counts as many times as its weight says.
template <bool kDeep, bool kWeighted>
class TilePainter {
public:
    TilePainter(BinnedPicture binned, const Canvas &target, Brush brush)
        : binned_(binned),
          target_(target),
          brush_(brush),
          side_(2 * brush.radius + 1),
          row_radius_(row_radius(brush, &target)) {}

    void paint(Rectangle tile) {
        start(tile);
        const int radius = row_radius_;
        for (int y = seen_.top; y < std::min(tile.top + radius, seen_.bottom); ++y)
            count_row<1>(y);
        for (int y = tile.top; y < tile.bottom; ++y) {
            if (y + radius < seen_.bottom)
                count_row<1>(y + radius);
            if (y - radius > seen_.top)
                count_row<-1>(y - radius - 1);
            find_candidates();
            std::ranges::fill(squares_, Square{});
            if (brush_.softness > 0)
                blend_candidates();
            else
                take_first_candidates();
            if constexpr (kWeighted)
                fill_transparent_squares(y);
            store_row(y);
        }
    }

private:
    using Count = std::conditional_t<kWeighted, int32_t, int16_t>;
    using Counts = hn::ScalableTag<Count>;
    using Sums = std::conditional_t<kDeep && kWeighted, SplitTotals, Totals>;
    static constexpr int kLanes = hn::MaxLanes(Counts());
    static constexpr int kMaskBins = 64;

    // One bin's totals in the square around pixel `x` of the row.
    struct Square {
        Sums totals{};
        int x = -kMaxRadius - 2; // Too far to be moved from.
    };

    // Column 0 stays empty, like those outside the picture, so that the square around pixel x is
    // always columns x + 1 to x + side_. Bins count from the lowest that the tile sees.
    void start(Rectangle tile) {
        const int radius = brush_.radius;
        left_ = tile.left;
        width_ = tile.right - tile.left;
        columns_ = width_ + side_;
        seen_ = {std::max(tile.left - radius, 0), std::max(tile.top - row_radius_, 0),
                 std::min(tile.right + radius, binned_.width),
                 std::min(tile.bottom + row_radius_, binned_.height)};
        uint32_t lowest = kMaxLevels;
        uint32_t highest = 0;
        for (int y = seen_.top; y < seen_.bottom; ++y) {
            for (int x = seen_.left; x < seen_.right; ++x) {
                const uint32_t bin = load_binned(binned_, kDeep, y * binned_.width + x).bin;
                lowest = std::min(lowest, bin);
                highest = std::max(highest, bin);
            }
        }
        const int bins = static_cast<int>(highest - lowest) + 1;
        lowest_bin_ = static_cast<int>(lowest);
        padded_bins_ = round_up(bins, kLanes);
        masks_per_pixel_ = divide_up(bins, kMaskBins);

        const auto count = [](int a, int b) { return static_cast<std::size_t>(a) * b; };
        count_memory_.assign(count(columns_ + 1, padded_bins_), 0);
        counts_ = count_memory_.data();
        counts_ += -reinterpret_cast<std::uintptr_t>(counts_) / sizeof *counts_ % kLanes;
        totals_.assign(count(bins, columns_), Sums{});
        squares_.resize(bins);
        candidates_.resize(count(width_, masks_per_pixel_));
        fullest_.resize(width_);
        means_.resize(width_);
    }

    template <int kSign>
    void count_row(int y) {
        const BinnedPicture binned = binned_;
        const std::ptrdiff_t columns = columns_;
        const std::ptrdiff_t padded_bins = padded_bins_;
        const int lowest_bin = lowest_bin_;
        const int first_column = seen_.left - left_ + brush_.radius + 1;
        Count *counts = counts_ + first_column * padded_bins;
        Sums *totals = &totals_[first_column];
        const int end = y * binned.width + seen_.right;
        for (int index = y * binned.width + seen_.left; index < end; ++index) {
            const int bin = static_cast<int>(load_binned(binned, kDeep, index).bin) - lowest_bin;
            const int times = kSign * (kWeighted ? binned.weights[index] : 1);
            counts[bin] += times;
            add(totals[bin * columns], times, totals_of_pixel(binned, index));
            counts += padded_bins;
            ++totals;
        }
    }

    static void add(Totals &sums, int times, Totals pixel) { sums += times * pixel; }
    static void add(SplitTotals &sums, int times, Totals pixel) {
        add(sums.low, times, pixel & 0xff);
        add(sums.high, times, pixel >> 8);
    }

    static Totals totals_of_pixel(BinnedPicture binned, int index) {
        using Sample = std::conditional_t<kDeep, uint16_t, uint8_t>;
        const hn::CappedTag<int32_t, 4> d;
        const hn::Rebind<Sample, decltype(d)> samples;
        const Sample *pixel = static_cast<const Sample *>(binned.data) + std::ptrdiff_t{4} * index;
        Totals totals;
        for (std::size_t i = 0; i < 4; i += hn::Lanes(d))
            hn::StoreU(hn::PromoteTo(d, hn::LoadU(samples, pixel + i)), d,
                       reinterpret_cast<int32_t *>(&totals) + i);
        return (totals & Totals{-1, -1, -1, 0}) | Totals{0, 0, 0, 1};
    }

    // The count that a candidate exceeds, in every lane.
    static hn::Vec<Counts> candidates_bar(hn::Vec<Counts> fullest, int softness) {
        const Counts d;
        if constexpr (kWeighted) {
            const int count = hn::GetLane(fullest);
            return hn::Set(d,
                           softness > 0 ? blend_bar(softness, count) / kFullSoftness : count - 1);
        } else {
            const hn::RebindToUnsigned<Counts> du;
            const int share = std::min(blend_bar(softness, 256), UINT16_MAX); // In 65,536ths.
            return hn::BitCast(d, hn::MulHigh(hn::BitCast(du, fullest),
                                              hn::Set(du, static_cast<uint16_t>(share))));
        }
    }

    // For each pixel of the row, marks the bins that have a weight, or else that are the fullest.
    void find_candidates() {
        const Counts d;
        const int bins = padded_bins_;
        const std::ptrdiff_t entering = std::ptrdiff_t{side_} * bins;
        HWY_ALIGN Count square[kMaxLevels];
        for (int bin = 0; bin < bins; bin += kLanes) {
            auto sum = hn::Zero(d);
            for (std::ptrdiff_t column = 0; column < entering; column += bins)
                sum = hn::Add(sum, hn::Load(d, counts_ + column + bin));
            hn::Store(sum, d, square + bin);
        }

        const int softness = brush_.softness;
        const Count *leaving = counts_;
        uint64_t *masks = candidates_.data();
        for (int &fullest_count : fullest_) {
            auto fullest = hn::Zero(d);
            for (int bin = 0; bin < bins; bin += kLanes) {
                const auto change =
                    hn::Sub(hn::Load(d, leaving + entering + bin), hn::Load(d, leaving + bin));
                const auto counts = hn::Add(hn::Load(d, square + bin), change);
                hn::Store(counts, d, square + bin);
                fullest = hn::Max(fullest, counts);
            }
            leaving += bins;
            fullest = hn::MaxOfLanes(d, fullest);
            fullest_count = hn::GetLane(fullest);

            const auto bar = candidates_bar(fullest, softness);
            for (int first = 0; first < bins; first += kMaskBins) {
                uint64_t mask = 0;
                for (int bin = first; bin < std::min(first + kMaskBins, bins); bin += kLanes) {
                    uint64_t bits = 0;
                    hn::StoreMaskBits(d, hn::Gt(hn::Load(d, square + bin), bar),
                                      reinterpret_cast<uint8_t *>(&bits));
                    mask |= bits << (bin - first);
                }
                *masks++ = mask;
            }
        }
    }

    // Moves the bin's square along to `x`, or sums it afresh if that is less work.
    Sums totals_around(int bin, int x) {
        const Sums *columns = &totals_[static_cast<std::size_t>(bin) * columns_];
        Square &square = squares_[bin];
        Sums totals = square.totals;
        if (square.x == x - 1) {
            totals = totals + (columns[x + side_] - columns[x]);
        } else if (x - square.x <= brush_.radius) {
            for (int step = square.x + 1; step <= x; ++step)
                totals = totals + (columns[step + side_] - columns[step]);
        } else {
            totals = Sums{};
            for (int column = x + 1; column <= x + side_; ++column)
                totals = totals + columns[column];
        }
        square = {totals, x};
        return totals;
    }

    void set_mean(int x, const RealTotals &totals) {
        constexpr double kNoFraction = 0x1p52; // Adding it rounds to whole numbers, halves to even.
        means_[x] = __builtin_convertvector(totals / totals[3] + kNoFraction - kNoFraction, Totals);
    }

    void set_mean(int x, Totals totals) {
        set_mean(x, __builtin_convertvector(totals, RealTotals));
    }

    void set_mean(int x, const SplitTotals &totals) {
        set_mean(x, __builtin_convertvector(totals.low, RealTotals) +
                        256 * __builtin_convertvector(totals.high, RealTotals));
    }

    void take_first_candidates() {
        for (int x = 0; x < width_; ++x) {
            if (kWeighted && fullest_[x] == 0)
                continue;
            const uint64_t *masks = &candidates_[static_cast<std::size_t>(x) * masks_per_pixel_];
            int first = 0;
            for (; *masks == 0; ++masks)
                first += kMaskBins;
            set_mean(x, totals_around(first + std::countr_zero(*masks), x));
        }
    }

    static void blend_bin(RealTotals &blend, Totals totals, int bar) {
        const double weight = bin_weight(totals[3], bar);
        blend += weight * __builtin_convertvector(totals, RealTotals);
    }

    // Weighted blends outgrow what a double holds exactly.
    static void blend_bin(Blend &blend, const Sums &totals, int bar) {
        const uint64_t weight = weighted_bin_weight(static_cast<int>(totals[3]), bar);
        for (int i = 0; i < 3; ++i)
            blend.sums[i] += weight * totals[i];
        blend.count += weight * totals[3];
    }

    void set_mean(int x, const Blend &blend) {
        for (int i = 0; i < 3 && blend.count > 0; ++i)
            means_[x][i] = rounded_mean(blend.sums[i], blend.count);
    }

    void blend_candidates() {
        const uint64_t *masks = candidates_.data();
        for (int x = 0; x < width_; ++x) {
            const int bar = blend_bar(brush_.softness, fullest_[x]);
            std::conditional_t<kWeighted, Blend, RealTotals> blend{};
            for (int first = 0; first < masks_per_pixel_ * kMaskBins; first += kMaskBins) {
                for (uint64_t mask = *masks++; mask != 0; mask &= mask - 1)
                    blend_bin(blend, totals_around(first + std::countr_zero(mask), x), bar);
            }
            set_mean(x, blend);
        }
    }

    // A pixel whose whole square is transparent keeps its colours.
    void fill_transparent_squares(int y) {
        for (int x = 0; x < width_; ++x)
            if (fullest_[x] == 0)
                means_[x] = totals_of_pixel(binned_, y * binned_.width + left_ + x);
    }

    void premultiply_means(int index, int y) {
        const Opacity opacity = target_.opacity;
        const Component &colour = target_.colours[index];
        for (int x = 0; x < width_; x += 1 << colour.log2_step_x)
            means_[x][index] = premultiply(&opacity, index, means_[x][index],
                                           shared_alpha(&opacity, &colour, left_ + x, y));
    }

    // A tile's left edge is that of a chroma sample.
    void store_row(int y) {
        const Totals *means = means_.data();
        for (int i = 0; i < target_.colour_count; ++i) {
            const Component colour = colour_of(&target_, i, kDeep);
            if (!starts_sample_row(colour, y))
                continue;
            if (kWeighted && target_.opacity.is_premultiplied)
                premultiply_means(i, y);
            const int first = left_ >> colour.log2_step_x;
            const int count = divide_up(width_, 1 << colour.log2_step_x);
            for (int x = 0; x < count; ++x)
                store_sample(colour, first + x, y >> colour.log2_step_y,
                             means[x << colour.log2_step_x][i]);
        }
    }

    BinnedPicture binned_;
    Canvas target_;
    Brush brush_;
    int side_, row_radius_;

    Rectangle seen_{}; // The tile and what its squares reach.
    int left_ = 0, width_ = 0, columns_ = 0;
    int lowest_bin_ = 0, padded_bins_ = 0, masks_per_pixel_ = 0;
    std::vector<Count> count_memory_;
    Count *counts_ = nullptr;  // [column][bin], aligned within count_memory_.
    std::vector<Sums> totals_; // [bin][column]

    // Of the row being painted.
    std::vector<Square> squares_;      // [bin]
    std::vector<uint64_t> candidates_; // [x][mask]
    std::vector<int> fullest_;
    std::vector<Totals> means_;
};
