// The CPU's Huffman decoder, for a single sequential scan. A symbol costs one look-up, and the only
// branch that is hard to predict is the one that ends a block.
#include "jpeg_gpu/entropy.hpp"
#include "jpeg_gpu/markers.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>

// The loops are also compiled for BMI2, whose shifts leave the flags alone. Not under
// ThreadSanitizer: the dispatcher would run before the sanitizer's runtime has started.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define BW_ALSO_FOR_BMI2 __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define BW_ALSO_FOR_BMI2
#endif

namespace bw::jpeg {
namespace {

constexpr int kLookupBits = 11;

// A block ends once its zigzag position reaches 64. A position of 65 to 128 means an error.
constexpr uint8_t kAdvanceToEnd = 128;
constexpr uint8_t kAdvanceToError = 64;

// The natural index of the coefficient before each position; past the block, the DC's as a dummy.
constexpr auto kPlaceBefore = [] {
    std::array<uint8_t, kBlockSize + kAdvanceToEnd> places{};
    std::ranges::copy(kZigzag, places.begin() + 1);
    return places;
}();

// A code together with the magnitude bits that follow it.
struct Symbol {
    uint8_t bits = 0;
    uint8_t advance = 0; // Along the zigzag: the run of zeros, and one.
    uint16_t magnitude_mask = 0;
};

class DecodeTable {
public:
    DecodeTable(const HuffmanTable &table, bool dc) : table_(&table), dc_(dc) {
        uint32_t next = 0; // Left-aligned to the longest code, like `limits_`.
        int rank = 0;
        for (int length = 1; length <= kMaxCodeBits; ++length) {
            const int unused_bits = kMaxCodeBits - length;
            rank_offsets_[length] = rank - static_cast<int>(next >> unused_bits);
            for (int i = 0; i < table.counts[length - 1]; ++i, ++rank, next += 1 << unused_bits) {
                by_rank_[rank] = make_symbol(length, table.symbols[rank], dc);
                if (length <= kLookupBits)
                    std::fill_n(&short_[next >> (kMaxCodeBits - kLookupBits)],
                                1 << (kLookupBits - length), by_rank_[rank]);
            }
            limits_[length] = next;
        }
    }

    [[nodiscard]] bool is_of(const HuffmanTable &table, bool dc) const {
        return dc == dc_ && table == *table_;
    }

    // The symbol that `window` starts with. Its `bits` are 0 if the code is longer than a look-up.
    [[nodiscard]] const Symbol &find_short(uint64_t window) const {
        return short_[window >> (64 - kLookupBits)];
    }

    [[nodiscard]] const Symbol &find_long(uint64_t window) const {
        static constexpr Symbol kNoSuchCode{.bits = 1, .advance = kAdvanceToError};
        const auto start = static_cast<uint32_t>(window >> (64 - kMaxCodeBits));
        for (int length = kLookupBits + 1; length <= kMaxCodeBits; ++length)
            if (start < limits_[length])
                return by_rank_[static_cast<int>(start >> (kMaxCodeBits - length)) +
                                rank_offsets_[length]];
        return kNoSuchCode;
    }

private:
    static Symbol make_symbol(int length, int value, bool dc) {
        const int run = value >> 4;
        const int size = value & 15;
        const bool ends_block = !dc && size == 0 && run != 15;
        return {static_cast<uint8_t>(length + size),
                static_cast<uint8_t>(ends_block ? kAdvanceToEnd : run + 1),
                static_cast<uint16_t>((1 << size) - 1)};
    }

    std::array<Symbol, 1 << kLookupBits> short_;
    std::array<Symbol, 256> by_rank_;
    std::array<uint32_t, kMaxCodeBits + 1> limits_{}; // Just past the codes of each length.
    std::array<int, kMaxCodeBits + 1> rank_offsets_{};
    const HuffmanTable *table_;
    bool dc_;
};

// Reads bytes that have no stuffing. Between symbols it holds at least 25 bits, which is enough for
// a look-up, so that the refill runs beside that look-up rather than before it.
class BitReader {
public:
    BitReader() = default;
    explicit BitReader(const uint8_t *start) : next_(start) { refill(); }

    // Takes one symbol, adds its advance to `position`, and gives its signed value.
    int read(const DecodeTable &code, unsigned &position) {
        const Symbol *symbol = &code.find_short(window_);
        refill();
        if (symbol->bits == 0) [[unlikely]]
            symbol = &code.find_long(window_);
        const unsigned bits = symbol->bits;
        const int mask = symbol->magnitude_mask;
        const int magnitude = static_cast<int>(window_ >> (-bits & 63)) & mask;
        window_ <<= bits;
        held_ -= bits;
        position += symbol->advance;
        return magnitude - (mask & (2 * magnitude - mask) >> 31);
    }

    // Just past the last byte of which a bit has been taken.
    [[nodiscard]] const uint8_t *end() const { return next_ - held_ / 8; }
    // The next byte to load. Call move_to() when the bytes from there on have been moved.
    [[nodiscard]] const uint8_t *next() const { return next_; }
    void move_to(const uint8_t *next) { next_ = next; }

private:
    void refill() {
        uint64_t bytes;
        std::memcpy(&bytes, next_, sizeof bytes);
        if constexpr (std::endian::native == std::endian::little)
            bytes = __builtin_bswap64(bytes);
        window_ |= bytes >> held_;
        next_ += (63 - held_) / 8;
        held_ |= 56;
    }

    const uint8_t *next_ = nullptr;
    uint64_t window_ = 0; // The next bit is the highest.
    unsigned held_ = 0;
};

// Unstuffs a scan's restart intervals into a buffer, a cache-sized run at a time.
class Intervals {
public:
    explicit Intervals(Bytes scan)
        : rest_(scan), buffer_(std::min(scan.size(), kRunBytes) + kMcuBytes) {}

    [[nodiscard]] std::size_t bytes_left(const BitReader &reader) const {
        return rest_.size() + std::max<std::ptrdiff_t>(end_ - reader.end(), 0);
    }

    [[nodiscard]] BitReader open() {
        unstuff(0);
        return BitReader(buffer_.data());
    }

    // Makes sure that `reader` can take an MCU. False if it has run past the interval's end.
    [[nodiscard]] bool ensure_mcu(BitReader &reader) {
        if (reader.next() + kMcuBytes <= end_) [[likely]]
            return true;
        if (!at_marker_) {
            const uint8_t *kept = reader.end();
            std::memmove(buffer_.data(), kept, end_ - kept);
            reader.move_to(buffer_.data() + (reader.next() - kept));
            unstuff(end_ - kept);
        }
        return reader.end() <= end_;
    }

    [[nodiscard]] bool at_end(const BitReader &reader) const {
        return at_marker_ && reader.end() == end_;
    }

    // Skips the next restart marker. Returns false if it is not the expected one.
    [[nodiscard]] bool restart() {
        if (rest_.size() < 2 || rest_[1] != kRst0 + restarts_++ % kRestartMarkers)
            return false;
        rest_ = rest_.subspan(2);
        return true;
    }

private:
    // The longest possible MCU, plus what a reader loads beyond it.
    static constexpr std::size_t kMcuBytes = kMaxBlocksInScanMcu * kBlockSize * 4 + 32;
    static constexpr std::size_t kRunBytes = 16384;

    // Fills the buffer from `filled` on, as far as the next marker or the end of the scan.
    void unstuff(std::size_t filled) {
        const auto meets_marker = [&] {
            return rest_.empty() ||
                   (rest_[0] == kMarkerPrefix && (rest_.size() < 2 || rest_[1] != 0));
        };
        while (!(at_marker_ = meets_marker()) && filled < kRunBytes) {
            if (rest_[0] == kMarkerPrefix) {
                buffer_[filled++] = kMarkerPrefix;
                rest_ = rest_.subspan(2);
                continue;
            }
            std::size_t run = std::min(rest_.size(), kRunBytes - filled);
            if (const void *stop = std::memchr(rest_.data(), kMarkerPrefix, run))
                run = static_cast<const uint8_t *>(stop) - rest_.data();
            std::memcpy(&buffer_[filled], rest_.data(), run);
            filled += run;
            rest_ = rest_.subspan(run);
        }
        end_ = &buffer_[filled];
    }

    Bytes rest_;
    std::vector<uint8_t> buffer_;
    const uint8_t *end_ = nullptr;
    bool at_marker_ = false;
    unsigned restarts_ = 0;
};

class HuffmanDecoder final : public EntropyDecoder {
public:
    HuffmanDecoder(const Frame &frame, const Scan &scan)
        : frame_(frame),
          restart_interval_(scan.restart_interval),
          mcus_left_(frame.mcus_x * frame.mcus_y),
          intervals_(scan.data) {
        codes_.reserve(2 * scan.components.size());
        components_.reserve(scan.components.size());
        for (const ScanComponent &own : scan.components) {
            const FrameComponent &size = frame.components[own.index];
            components_.push_back(
                {code_for(own.dc, true), code_for(own.ac, false), size.blocks_x * size.blocks_y});
        }
    }

    bool decode(int16_t *coefficients, int mcu_rows) override {
        for (int mcus = mcu_rows * frame_.mcus_x; mcus > 0;) {
            if (left_in_interval_ == 0)
                open_interval();
            const int count = std::min(mcus, left_in_interval_);
            if (!decode_mcus(coefficients, count))
                return false;
            coefficients += int64_t{count} * frame_.blocks_per_mcu * kBlockSize;
            mcus -= count;
            mcus_left_ -= count;
            left_in_interval_ -= count;
            if (left_in_interval_ == 0 && !close_interval())
                return false;
        }
        return true;
    }

    [[nodiscard]] std::size_t bytes_left() const override { return intervals_.bytes_left(reader_); }

private:
    struct ComponentState {
        const DecodeTable *dc, *ac;
        int blocks;
        int16_t prediction = 0;
    };

    // Components often have equal tables. Building each once saves room in the cache.
    const DecodeTable *code_for(const HuffmanTable &table, bool dc) {
        for (const DecodeTable &code : codes_)
            if (code.is_of(table, dc))
                return &code;
        return &codes_.emplace_back(table, dc);
    }

    void open_interval() {
        reader_ = intervals_.open();
        left_in_interval_ = std::min(mcus_left_, restart_interval_ ? restart_interval_ : INT_MAX);
        for (ComponentState &component : components_)
            component.prediction = 0;
    }

    bool close_interval() {
        return intervals_.at_end(reader_) &&
               (mcus_left_ > 0 ? intervals_.restart() : intervals_.bytes_left(reader_) == 0);
    }

    BW_ALSO_FOR_BMI2 bool decode_mcus(int16_t *block, int count) {
        BitReader reader = reader_; // A local copy lives in registers.
        for (int mcu = 0; mcu < count; ++mcu) {
            if (!intervals_.ensure_mcu(reader))
                return false;
            for (ComponentState &component : components_)
                for (int i = 0; i < component.blocks; ++i, block += kBlockSize)
                    if (!decode_block(reader, component, block))
                        return false;
        }
        reader_ = reader;
        return true;
    }

    static bool decode_block(BitReader &reader, ComponentState &component, int16_t *block) {
        BW_UNROLL
        for (int y = 0; y < kBlockSide; ++y)
            std::memset(block + y * kBlockSide, 0, kBlockSide * sizeof *block);
        unsigned position = 0;
        component.prediction += reader.read(*component.dc, position);
        if (position != 1)
            return false;
        const DecodeTable &ac = *component.ac;
        while (position < kBlockSize) {
            const int value = reader.read(ac, position);
            block[kPlaceBefore[position]] = static_cast<int16_t>(value);
        }
        block[0] = component.prediction;
        return position - (kBlockSize + 1) >= kAdvanceToError;
    }

    const Frame &frame_;
    int restart_interval_;
    int mcus_left_, left_in_interval_ = 0;
    Intervals intervals_;
    BitReader reader_;
    std::vector<DecodeTable> codes_;
    std::vector<ComponentState> components_;
};

} // namespace

std::unique_ptr<EntropyDecoder> decode_huffman(const File &file) {
    return std::make_unique<HuffmanDecoder>(file.frame, file.scans.front());
}

} // namespace bw::jpeg
