#include "jpeg_gpu/libjpeg_session.hpp"

#include "base/fail.hpp"
#include "jpeg_gpu/markers.hpp"

#include <blockwarp/jpeg.h>

#include <jerror.h>

#include <algorithm>

#ifndef JCS_ALPHA_EXTENSIONS
#error "This needs libjpeg-turbo; other forms of libjpeg give other pixels."
#endif

namespace bw::jpeg::libjpeg {
namespace {

Session &session_of(j_common_ptr info) {
    return *static_cast<Session *>(info->client_data);
}

} // namespace

Session::Session() {
    jpeg_std_error(&errors_);
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
}

void Session::on_error(j_common_ptr info) {
    Session &session = session_of(info);
    info->err->format_message(info, session.error_.data());
    on_message(info, -1);
    std::longjmp(session.escape_, 1);
}

// Levels from 0 up are trace messages.
void Session::on_message(j_common_ptr info, int level) {
    if (Session &session = session_of(info); level < 0 && !*session.diagnostic())
        info->err->format_message(info, session.diagnostic_.data());
}

// The parser has counted the scans, but libjpeg may find others in a damaged file.
void Session::limit_scans(j_common_ptr info) {
    if (reinterpret_cast<j_decompress_ptr>(info)->input_scan_number <= BW_JPEG_MAX_SCANS)
        return;
    session_of(info).too_many_scans_ = true;
    std::longjmp(session_of(info).escape_, 1);
}

void Session::throw_error() const {
    if (too_many_scans_)
        fail(BW_ERROR_LIMIT, "the file is past the limit of {} scans", BW_JPEG_MAX_SCANS);
    throw Error(errors_.msg_code == JERR_OUT_OF_MEMORY ? BW_ERROR_MEMORY : BW_ERROR_DATA,
                error_.data());
}

Decompressor::Source::Source(const void *data, std::size_t bytes, std::size_t at_a_time)
    : jpeg_source_mgr{.init_source = [](j_decompress_ptr) {},
                      .fill_input_buffer = fill,
                      .skip_input_data = skip,
                      .resync_to_restart = jpeg_resync_to_restart,
                      .term_source = [](j_decompress_ptr) {}},
      unread(static_cast<const JOCTET *>(data)),
      end(unread + bytes),
      most_bytes(at_a_time) {}

// A file that is cut short goes on with EOI markers, as in libjpeg's own sources.
boolean Decompressor::Source::fill(j_decompress_ptr info) {
    static constexpr std::array<JOCTET, 2> kEnd{kMarkerPrefix, kEoi};
    auto &self = static_cast<Source &>(*info->src);
    self.next_input_byte = self.unread;
    self.bytes_in_buffer = std::min<std::size_t>(self.end - self.unread, self.most_bytes);
    self.unread += self.bytes_in_buffer;
    if (self.bytes_in_buffer == 0) {
        WARNMS(info, JWRN_JPEG_EOF);
        self.next_input_byte = kEnd.data();
        self.bytes_in_buffer = kEnd.size();
    }
    return TRUE;
}

void Decompressor::Source::skip(j_decompress_ptr info, long bytes) {
    jpeg_source_mgr &self = *info->src;
    std::size_t left = std::max(bytes, 0L);
    for (; left > self.bytes_in_buffer; fill(info))
        left -= self.bytes_in_buffer;
    self.next_input_byte += left;
    self.bytes_in_buffer -= left;
}

Decompressor::Decompressor(const void *data, std::size_t bytes, std::size_t at_a_time)
    : source_(data, bytes, at_a_time) {
    attach(info_);
    run([&] {
        jpeg_create_decompress(&info_);
        info_.progress = &progress_;
        info_.src = &source_;
        jpeg_read_header(&info_, TRUE);
    });
}

Compressor::Compressor(J_COLOR_SPACE colour, int components) {
    attach(info_);
    run([&] {
        jpeg_create_compress(&info_);
        info_.in_color_space = colour;
        info_.input_components = components;
        jpeg_set_defaults(&info_);
    });
}

} // namespace bw::jpeg::libjpeg
