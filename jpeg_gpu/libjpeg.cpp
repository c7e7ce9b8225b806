#include "jpeg_gpu/libjpeg.hpp"

#include "base/fail.hpp"
#include "jpeg_gpu/block_order.hpp"
#include "jpeg_gpu/libjpeg_session.hpp"
#include "jpeg_gpu/row_writer.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace bw::jpeg::libjpeg {
namespace {

// Buffers are sized from our parser's frame, so libjpeg must have read the same frame.
void check_agreement(const jpeg_decompress_struct &info, const Frame &frame) {
    bool agrees = std::cmp_equal(info.image_width, frame.width) &&
                  std::cmp_equal(info.image_height, frame.height) &&
                  info.num_components == frame.component_count &&
                  info.jpeg_color_space == kColourSpaces[frame.colour];
    for (int index = 0; agrees && frame.colour != kGray && index < info.num_components; ++index)
        agrees = info.comp_info[index].h_samp_factor == frame.components[index].blocks_x &&
                 info.comp_info[index].v_samp_factor == frame.components[index].blocks_y;
    if (!agrees)
        fail(BW_ERROR_DATA, "the file's header is damaged, and can be read in two ways");
}

// JCS_UNKNOWN for a format that libjpeg cannot write.
J_COLOR_SPACE colour_space_of(bw_format format) {
    constexpr std::array kPacked{JCS_EXT_RGB,  JCS_EXT_BGR,  JCS_EXT_RGBA,
                                 JCS_EXT_BGRA, JCS_EXT_ARGB, JCS_EXT_ABGR};
    if (format >= BW_FORMAT_RGB && format <= BW_FORMAT_ABGR)
        return kPacked[format - BW_FORMAT_RGB];
    return format == BW_FORMAT_GRAY ? JCS_GRAYSCALE : JCS_UNKNOWN;
}

void read_row(Decompressor &jpeg, uint8_t *row) {
    jpeg.run([&] { jpeg_read_scanlines(&*jpeg, &row, 1); });
}

void start(Decompressor &jpeg, J_COLOR_SPACE colour_space) {
    jpeg->out_color_space = colour_space;
    jpeg.run([&] { jpeg_start_decompress(&*jpeg); });
}

// For outputs that libjpeg cannot write: reads each row as RGB or CMYK, and converts it.
template <int Components>
void read_converting(Decompressor &jpeg, const Frame &frame, RowWriter &writer) {
    start(jpeg, Components == 4 ? JCS_CMYK : JCS_EXT_RGB);
    const int width = frame.width;
    const std::size_t stride = round_up(width, simd::kRowPadding);
    std::vector<uint8_t> packed(Components * stride);
    std::vector<uint8_t> planar(Components * stride);
    ComponentRows rows{};
    for (int y = 0; y < frame.height; ++y) {
        read_row(jpeg, packed.data());
        for (int index = 0; index < Components; ++index) {
            const uint8_t *from = &packed[index];
            uint8_t *to = &planar[index * stride];
            for (int x = 0; x < width; ++x)
                to[x] = from[x * Components];
            rows[index] = to;
        }
        writer.write(Components == 4 ? kCmyk : kRgb, rows);
    }
}

void read_pixels(Decompressor &jpeg, const Frame &frame, const Canvas &canvas) {
    RowWriter writer(canvas);
    const J_COLOR_SPACE wanted = colour_space_of(canvas.image().view().format);
    if (frame.component_count == 4) {
        read_converting<4>(jpeg, frame, writer);
    } else if (wanted == JCS_UNKNOWN) {
        read_converting<3>(jpeg, frame, writer);
    } else {
        start(jpeg, wanted);
        for (int y = 0; y < frame.height; ++y)
            read_row(jpeg, writer.next_row());
    }
    writer.finish();
}

void read_planes(Decompressor &jpeg, const Frame &frame, const Target &target) {
    jpeg->raw_data_out = TRUE;
    start(jpeg, JCS_YCbCr);
    const int lines = mcu_height(&frame);
    const std::size_t stride = round_up(frame.width, simd::kRowPadding);
    std::vector<uint8_t> samples(3 * lines * stride);
    std::vector<JSAMPROW> rows(3 * lines);
    for (std::size_t row = 0; row < rows.size(); ++row)
        rows[row] = &samples[row * stride];
    std::array<JSAMPARRAY, 3> planes{&rows[0], &rows[lines], &rows[2 * lines]};

    for (int mcu_row = 0; mcu_row < frame.mcus_y; ++mcu_row) {
        jpeg.run([&] { jpeg_read_raw_data(&*jpeg, planes.data(), lines); });
        for (int index = 0; index < 3; ++index) {
            const int count = frame.components[index].blocks_y * kBlockSide;
            for (int y = 0; y < count; ++y)
                store_samples(target.channels[index], mcu_row * count + y, planes[index][y]);
        }
    }
}

class StoredCoefficients final : public EntropyDecoder {
public:
    explicit StoredCoefficients(const File &file)
        : frame_(file.frame), jpeg_(file.bytes.data(), file.bytes.size()) {
        check_agreement(*jpeg_, frame_);
    }

    bool decode(int16_t *coefficients, int mcu_rows) override {
        if (!arrays_ && !read_scans())
            return false;
        for (int row = 0; row < mcu_rows; ++row, ++next_row_)
            for (int index = 0; index < frame_.component_count; ++index)
                copy_mcu_row(index, coefficients + row * coefficients_per_mcu_row(&frame_));
        return true;
    }

    [[nodiscard]] std::size_t bytes_left() const override { return 0; }

private:
    bool read_scans() {
        return jpeg_.attempt([&] { arrays_ = jpeg_read_coefficients(&*jpeg_); }) &&
               !*jpeg_.diagnostic() && is_finished();
    }

    // libjpeg smooths the blocks of a progressive file that stops short of some bits.
    bool is_finished() {
        for (int index = 0; jpeg_->coef_bits && index < frame_.component_count; ++index)
            if (std::ranges::count(jpeg_->coef_bits[index], 0) != kBlockSize)
                return false;
        return true;
    }

    // libjpeg pads its arrays to whole MCUs too.
    void copy_mcu_row(int index, int16_t *coefficients) {
        const FrameComponent &own = frame_.components[index];
        JBLOCKARRAY rows = nullptr;
        jpeg_.run([&] {
            rows = jpeg_->mem->access_virt_barray(reinterpret_cast<j_common_ptr>(&*jpeg_),
                                                  arrays_[index], next_row_ * own.blocks_y,
                                                  own.blocks_y, FALSE);
        });
        for (int y = 0; y < own.blocks_y; ++y)
            for (int x = 0; x < frame_.mcus_x * own.blocks_x; x += own.blocks_x)
                std::memcpy(coefficients +
                                int64_t{order_in_frame(frame_, index).index_of(x, y)} * kBlockSize,
                            rows[y][x], own.blocks_x * sizeof(JBLOCK));
    }

    const Frame &frame_;
    Decompressor jpeg_;
    jvirt_barray_ptr *arrays_ = nullptr;
    int next_row_ = 0;
};

HuffmanTable table_of(const JHUFF_TBL &theirs) {
    HuffmanTable table;
    std::copy_n(theirs.bits + 1, table.counts.size(), table.counts.begin());
    std::copy_n(theirs.huffval, std::accumulate(table.counts.begin(), table.counts.end(), 0),
                table.symbols.begin());
    return table;
}

} // namespace

std::string decode(const File &file, const Canvas &canvas) {
    Decompressor jpeg(file.bytes.data(), file.bytes.size());
    check_agreement(*jpeg, file.frame);
    if (canvas.output() == kOutputPlanes)
        read_planes(jpeg, file.frame, canvas.target());
    else
        read_pixels(jpeg, file.frame, canvas);
    // The picture is complete, so an error after it is reported only as damage.
    (void)jpeg.attempt([&] { jpeg_finish_decompress(&*jpeg); });
    return jpeg.diagnostic();
}

std::unique_ptr<EntropyDecoder> decode_entropy(const File &file) {
    return std::make_unique<StoredCoefficients>(file);
}

const HuffmanTable &standard_table(bool dc, int slot) {
    static const auto tables = [] {
        Compressor jpeg(JCS_RGB, 3);
        return std::array{
            table_of(*jpeg->dc_huff_tbl_ptrs[0]), table_of(*jpeg->dc_huff_tbl_ptrs[1]),
            table_of(*jpeg->ac_huff_tbl_ptrs[0]), table_of(*jpeg->ac_huff_tbl_ptrs[1])};
    }();
    return tables[(dc ? 0 : 2) + slot];
}

} // namespace bw::jpeg::libjpeg
