// Reads a file's markers, and decides who can decode it. A file with no decodable frame is refused.
// Any other irregular file goes to libjpeg-turbo, whose behaviour is the specification.
#include "base/fail.hpp"
#include "jpeg_gpu/libjpeg.hpp"
#include "jpeg_gpu/markers.hpp"
#include "jpeg_gpu/metadata.hpp"

#include <blockwarp/jpeg.h>

#include <algorithm>
#include <numeric>
#include <string_view>

namespace bw::jpeg {
namespace {

using namespace std::string_view_literals;

constexpr int kTableSlots = 4;

void check_signature(Bytes bytes) {
    if (bytes.size() >= 2 && bytes[0] == kMarkerPrefix && bytes[1] == kSoi)
        return;
    if (bytes.empty())
        fail(BW_ERROR_UNSUPPORTED, "not a JPEG file: it is empty");
    struct Signature {
        const char *name;
        std::string_view text;
        std::size_t at = 0;
    };
    for (const auto &[name, text, at] :
         std::initializer_list<Signature>{{"PNG", "\x89PNG"},
                                          {"GIF", "GIF8"},
                                          {"WebP", "WEBP", 8},
                                          {"TIFF", "II*\0"sv},
                                          {"TIFF", "MM\0*"sv},
                                          {"BMP", "BM"},
                                          {"HEIF, AVIF or MP4", "ftyp", 4},
                                          {"JPEG 2000", "jP  ", 4},
                                          {"JPEG 2000", "\xFF\x4F\xFF\x51"},
                                          {"JPEG XL", "JXL ", 4},
                                          {"JPEG XL", "\xFF\x0A"}})
        if (holds(bytes, text, at))
            fail(BW_ERROR_UNSUPPORTED, "not a JPEG file: it is {}", name);
    fail(BW_ERROR_UNSUPPORTED, "not a JPEG file: it does not start with FF D8");
}

bool starts_frame(int marker) {
    return (marker >= kSof0 && marker <= kSof15 && marker != kDht && marker != kJpg &&
            marker != kDac) ||
           marker == kSofLs || marker == kDhp;
}

// The low bits of an SOF marker name its process.
void check_process(int marker) {
    if (marker == kSofLs)
        fail(BW_ERROR_UNSUPPORTED, "JPEG-LS is not supported");
    if (marker == kDhp || marker & 4)
        fail(BW_ERROR_UNSUPPORTED, "hierarchical JPEG is not supported");
    if ((marker & 3) == 3)
        fail(BW_ERROR_UNSUPPORTED, "lossless JPEG is not supported");
}

void check_size(int width, int height, int64_t max_pixels) {
    if (width == 0)
        fail(BW_ERROR_DATA, "the frame header gives a width of 0");
    if (height == 0)
        fail(BW_ERROR_UNSUPPORTED, "JPEG whose height is left to a DNL marker is not supported");
    if (std::max(width, height) > BW_JPEG_MAX_SIDE)
        fail(BW_ERROR_LIMIT, "a picture of {}x{} is past the limit of {} a side", width, height,
             BW_JPEG_MAX_SIDE);
    if (int64_t{width} * height > max_pixels)
        fail(BW_ERROR_LIMIT, "a picture of {}x{} is past the limit of max_pixels={}", width, height,
             max_pixels);
}

// Derives the rest of a frame's geometry from its size and sampling factors.
void lay_out(Frame &frame) {
    const std::span components(frame.components, frame.component_count);
    if (frame.component_count == 1)
        components[0].blocks_x = components[0].blocks_y = 1;
    for (const FrameComponent &component : components) {
        frame.max_blocks_x = std::max(frame.max_blocks_x, component.blocks_x);
        frame.max_blocks_y = std::max(frame.max_blocks_y, component.blocks_y);
    }
    for (FrameComponent &component : components) {
        if (frame.max_blocks_x % component.blocks_x || frame.max_blocks_y % component.blocks_y)
            fail(BW_ERROR_UNSUPPORTED, "fractional sampling ({}x{} of {}x{}) is not supported",
                 component.blocks_x, component.blocks_y, frame.max_blocks_x, frame.max_blocks_y);
        component.width = divide_up(frame.width * component.blocks_x, frame.max_blocks_x);
        component.height = divide_up(frame.height * component.blocks_y, frame.max_blocks_y);
        component.first_block = frame.blocks_per_mcu;
        frame.blocks_per_mcu += component.blocks_x * component.blocks_y;
    }
    frame.mcus_x = divide_up(frame.width, frame.max_blocks_x * kBlockSide);
    frame.mcus_y = divide_up(frame.height, mcu_height(&frame));
}

bool is_valid(const HuffmanTable &table, bool dc) {
    int unused_codes = 1;
    for (const int count : table.counts)
        if (unused_codes = 2 * unused_codes - count; unused_codes < 1)
            return false;
    return !dc || std::ranges::max(table.symbols) <= 15;
}

class Parser {
public:
    Parser(Bytes bytes, int64_t max_pixels, const ThreadPool *threads)
        : reader_(bytes, threads),
          max_pixels_(max_pixels),
          file_{.bytes = bytes, .end = bytes.size()} {}

    File header() && {
        read_header();
        return std::move(file_);
    }

    File whole() && {
        std::optional<MarkerSegment> segment = read_header();
        // An SOI here starts the next picture: this one lacks its EOI.
        for (; segment && segment->marker != kEoi && segment->marker != kSoi;
             segment = reader_.next_segment())
            regular_ &= read(*segment);
        if (segment)
            file_.end = reader_.position() - (segment->marker == kSoi ? 2 : 0);
        regular_ &= segment && segment->marker == kEoi && !reader_.met_irregularity();
        choose_route();
        return std::move(file_);
    }

private:
    [[nodiscard]] bool has_frame() const { return file_.frame.component_count > 0; }

    // Reads all that describes the picture, and returns the first scan's segment.
    MarkerSegment read_header() {
        reader_.next_segment(); // SOI
        std::optional<MarkerSegment> segment;
        while ((segment = reader_.next_segment()) && segment->marker != kEoi &&
               segment->marker != kSos)
            regular_ &= read(*segment);
        if (!segment || segment->marker != kSos)
            fail(BW_ERROR_DATA, "the file ends before its {}",
                 has_frame() ? "first scan" : "frame header");
        if (!has_frame())
            fail(BW_ERROR_DATA, "a scan comes before the frame header");
        file_.several_scans = file_.progressive || segment->payload.empty() ||
                              segment->payload[0] < file_.frame.component_count;
        regular_ &= read_colour();
        return *segment;
    }

    // Returns whether the segment was regular, as do the other read_*() functions.
    bool read(const MarkerSegment &segment) {
        const auto [marker, payload] = segment;
        if (starts_frame(marker))
            return read_frame(marker, payload);
        if (is_application(marker))
            return read_application(marker, payload);
        switch (marker) {
        case kDqt:
            return read_quantisers(payload);
        case kDht:
            return read_huffman_tables(payload);
        case kDri:
            restart_interval_ = payload.size() == 2 ? big_endian_16(payload, 0) : 0;
            return payload.size() == 2;
        case kSos:
            return read_scan(payload);
        case kDac:
            return file_.arithmetic;
        default:
            return marker == kCom;
        }
    }

    bool read_frame(int marker, Bytes header) {
        if (has_frame())
            return false;
        check_process(marker);
        if (header.size() < 6 || header.size() != 6 + 3U * header[5])
            fail(BW_ERROR_DATA, "the frame header is cut short, or its length is wrong");
        if (header[0] != 8)
            fail(BW_ERROR_UNSUPPORTED, "{}-bit JPEG is not supported, only 8-bit", header[0]);
        Frame &frame = file_.frame;
        frame = {.width = big_endian_16(header, 3),
                 .height = big_endian_16(header, 1),
                 .component_count = header[5]};
        check_size(frame.width, frame.height, max_pixels_);
        if (header[5] != 1 && header[5] != 3 && header[5] != 4)
            fail(BW_ERROR_UNSUPPORTED, "JPEG with {} components is not supported, only 1, 3 or 4",
                 header[5]);
        for (int index = 0; index < frame.component_count; ++index) {
            const Bytes entry = header.subspan(6 + 3 * index, 3);
            const int x = entry[1] >> 4;
            const int y = entry[1] & 15;
            if (std::min(x, y) < 1 || std::max(x, y) > kMaxSampling)
                fail(BW_ERROR_DATA, "sampling factors {}x{}: each must be 1 to {}", x, y,
                     kMaxSampling);
            frame.components[index] = {.blocks_x = x, .blocks_y = y};
            components_[index] = {.id = entry[0], .quantiser_slot = entry[2]};
        }
        lay_out(frame);
        file_.progressive = (marker & 3) == 2;
        file_.arithmetic = marker & 8;
        return true;
    }

    bool read_application(int marker, Bytes payload) {
        if (marker == kApp0 && payload.size() >= 14 && holds(payload, "JFIF\0"sv)) {
            jfif_ = true;
            return payload[5] == 1; // The major version.
        }
        if (marker == kApp14 && payload.size() >= 12 && holds(payload, "Adobe"))
            adobe_transform_ = payload[11];
        if (marker == kApp1 && holds(payload, "Exif\0\0"sv) && file_.orientation == 1 &&
            scan_count_ == 0)
            file_.orientation = exif_orientation(payload.subspan(6));
        return true;
    }

    bool read_quantisers(Bytes tables) {
        while (!tables.empty()) {
            const int slot = tables[0] & 15;
            const bool wide = tables[0] >> 4;
            const std::size_t length = 1 + kBlockSize * (wide ? 2 : 1);
            if (slot >= kTableSlots || tables.size() < length)
                return false;
            auto &table = quantisers_[slot].emplace();
            for (int k = 0; k < kBlockSize; ++k)
                table[kZigzag[k]] = wide ? big_endian_16(tables, 1 + 2 * k) : tables[1 + k];
            tables = tables.subspan(length);
        }
        return true;
    }

    bool read_huffman_tables(Bytes tables) {
        constexpr std::size_t kHead = 1 + kMaxCodeBits;
        while (tables.size() >= kHead) {
            const int kind = tables[0] >> 4;
            const int slot = tables[0] & 15;
            const Bytes counts = tables.subspan(1, kMaxCodeBits);
            const auto total = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
            if (kind > 1 || slot >= kTableSlots || total > 256 || tables.size() < kHead + total)
                return false;
            HuffmanTable &table = huffman_tables_[kind][slot].emplace();
            std::ranges::copy(counts, table.counts.begin());
            std::ranges::copy(tables.subspan(kHead, total), table.symbols.begin());
            tables = tables.subspan(kHead + total);
        }
        return tables.empty();
    }

    bool read_colour() {
        const auto id = [&](int index) { return components_[index].id; };
        Colour &colour = file_.frame.colour;
        if (file_.frame.component_count == 1) {
            colour = kGray;
        } else if (file_.frame.component_count == 4) {
            colour = adobe_transform_.value_or(0) == 0 ? kCmyk : kYcck;
            return colour == kCmyk || adobe_transform_ == 2;
        } else if (jfif_) {
            colour = kYcbcr;
        } else if (adobe_transform_) {
            colour = adobe_transform_ == 0 ? kRgb : kYcbcr;
            return adobe_transform_ <= 1;
        } else {
            colour = id(0) == 'R' && id(1) == 'G' && id(2) == 'B' ? kRgb : kYcbcr;
        }
        return true;
    }

    bool read_scan(Bytes header) {
        if (++scan_count_ > BW_JPEG_MAX_SCANS)
            fail(BW_ERROR_LIMIT, "the file is past the limit of {} scans", BW_JPEG_MAX_SCANS);
        Scan scan{.restart_interval = restart_interval_, .data = reader_.scan_data()};
        file_.coded_bytes += scan.data.size();
        if (header.size() < 6 || header.size() != 4 + 2U * header[0])
            return false;

        const bool ours = !file_.progressive && !file_.arithmetic;
        int index = -1;
        int blocks = 0;
        for (int entry = 0; entry < header[0]; ++entry) {
            index = find_component(header[1 + 2 * entry], index + 1);
            if (index == file_.frame.component_count || !latch_quantisers(index) ||
                (ours && !add_component(scan, index, header[2 + 2 * entry])))
                return false;
            const FrameComponent &component = file_.frame.components[index];
            blocks += component.blocks_x * component.blocks_y;
        }
        if (!ours)
            return true;
        file_.scans.push_back(std::move(scan));
        return (header[0] == 1 || blocks <= kMaxBlocksInScanMcu) &&
               holds(header.last(3), "\0\x3F\0"sv); // Every bit of coefficients 0 to 63.
    }

    // The index of the component with this id, if it is unique and >= `from`; else the count.
    [[nodiscard]] int find_component(int id, int from) const {
        const auto all = std::span(components_).first(file_.frame.component_count);
        const auto index = std::ranges::find(all, id, &ComponentState::id) - all.begin();
        const bool alone = std::ranges::count(all, id, &ComponentState::id) == 1;
        return static_cast<int>(alone && index >= from ? index : std::ssize(all));
    }

    // A component keeps the table that its slot held at its first scan.
    bool latch_quantisers(int index) {
        ComponentState &state = components_[index];
        if (state.scans++ > 0)
            return file_.progressive;
        if (state.quantiser_slot >= kTableSlots || !quantisers_[state.quantiser_slot])
            return false;
        std::ranges::copy(*quantisers_[state.quantiser_slot],
                          file_.frame.components[index].quantisers);
        return true;
    }

    bool add_component(Scan &scan, int index, int slots) const {
        const HuffmanTable *dc = find_table(true, slots >> 4);
        const HuffmanTable *ac = find_table(false, slots & 15);
        if (dc && ac)
            scan.components.push_back({index, *dc, *ac});
        return dc && ac;
    }

    // Motion JPEG leaves out the tables that the standard suggests.
    [[nodiscard]] const HuffmanTable *find_table(bool dc, int slot) const {
        if (slot >= kTableSlots)
            return nullptr;
        if (const auto &defined = huffman_tables_[dc ? 0 : 1][slot])
            return is_valid(*defined, dc) ? &*defined : nullptr;
        return slot < 2 ? &libjpeg::standard_table(dc, slot) : nullptr;
    }

    void choose_route() {
        for (int index = 0; index < file_.frame.component_count; ++index)
            regular_ &= components_[index].scans > 0;
        if (!regular_)
            file_.scans.clear();
        else
            file_.route = file_.scans.empty() ? Route::coefficients : Route::scans;
    }

    struct ComponentState {
        int id = 0;
        int quantiser_slot = 0;
        int scans = 0;
    };

    MarkerReader reader_;
    int64_t max_pixels_;
    File file_;
    bool regular_ = true;
    bool jfif_ = false;
    std::optional<int> adobe_transform_;
    int restart_interval_ = 0;
    int scan_count_ = 0;
    std::array<ComponentState, kMaxComponents> components_;
    std::array<std::optional<std::array<uint16_t, kBlockSize>>, kTableSlots> quantisers_;
    std::array<std::array<std::optional<HuffmanTable>, kTableSlots>, 2> huffman_tables_; // DC, AC
};

} // namespace

File parse(Bytes bytes, int64_t max_pixels, const ThreadPool *threads) {
    check_signature(bytes);
    return Parser(bytes, max_pixels, threads).whole();
}

File parse_header(Bytes bytes, int64_t max_pixels) {
    check_signature(bytes);
    return Parser(bytes, max_pixels, nullptr).header();
}

} // namespace bw::jpeg
