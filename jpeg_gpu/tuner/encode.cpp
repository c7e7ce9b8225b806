#include "jpeg_gpu/tuner/encode.hpp"

#include "jpeg_gpu/libjpeg_session.hpp"

namespace bw::jpeg {
namespace {

// Collects what libjpeg writes.
struct Destination : jpeg_destination_mgr {
    Destination() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr info) { grow(info); };
        empty_output_buffer = grow;
        term_destination = [](j_compress_ptr) {};
    }

    static boolean grow(j_compress_ptr info) {
        auto &self = static_cast<Destination &>(*info->dest);
        const std::size_t full = self.bytes.size();
        self.bytes.resize(2 * full + 4096);
        self.next_output_byte = &self.bytes[full];
        self.free_in_buffer = self.bytes.size() - full;
        return TRUE;
    }

    std::vector<uint8_t> bytes;
};

} // namespace

std::vector<uint8_t> encode(Bytes pixels, int width, int height, const Encoding &encoding) {
    const int components = encoding.pixel_bytes();
    libjpeg::Compressor jpeg(components == 1   ? JCS_GRAYSCALE
                             : components == 3 ? JCS_RGB
                                               : JCS_CMYK,
                             components);
    Destination destination;
    std::array<jpeg_scan_info, kMaxComponents> scans{};
    jpeg.run([&] {
        jpeg->dest = &destination;
        jpeg->image_width = width;
        jpeg->image_height = height;
        jpeg_set_colorspace(&*jpeg, libjpeg::kColourSpaces[encoding.colour]);
        jpeg_set_quality(&*jpeg, encoding.quality, TRUE);
        jpeg->restart_interval = encoding.restart_interval;
        jpeg->optimize_coding = encoding.optimised && !encoding.arithmetic;
        jpeg->arith_code = encoding.arithmetic;
        for (int index = 0; index < components; ++index) {
            jpeg->comp_info[index].h_samp_factor = encoding.sampling[index][0];
            jpeg->comp_info[index].v_samp_factor = encoding.sampling[index][1];
            scans[index] = {.comps_in_scan = 1, .component_index = {index}, .Se = kBlockSize - 1};
        }
        if (encoding.progressive) {
            jpeg_simple_progression(&*jpeg);
        } else if (encoding.scan_per_component) {
            jpeg->scan_info = scans.data();
            jpeg->num_scans = components;
        }
        jpeg_start_compress(&*jpeg, TRUE);
        for (std::size_t y = 0; y < jpeg->image_height; ++y) {
            auto *row = const_cast<uint8_t *>(&pixels[y * width * components]);
            jpeg_write_scanlines(&*jpeg, &row, 1);
        }
        jpeg_finish_compress(&*jpeg);
    });
    destination.bytes.resize(destination.bytes.size() - destination.free_in_buffer);
    return std::move(destination.bytes);
}

} // namespace bw::jpeg
