// Owns a libjpeg object, turns its errors into exceptions, and keeps its first warning.
#pragma once

#include "base/immovable.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>

namespace bw::jpeg::libjpeg {

// Indexed by Colour.
inline constexpr std::array kColourSpaces{JCS_GRAYSCALE, JCS_YCbCr, JCS_RGB, JCS_CMYK, JCS_YCCK};

class Session : public Immovable {
public:
    // The first warning or error; empty if there has been none.
    [[nodiscard]] const char *diagnostic() const { return diagnostic_.data(); }

    // Runs calls into libjpeg, and returns whether they ended without an error. An error leaves
    // `calls` by longjmp(), so `calls` must have no local variable with a destructor.
    template <class Calls>
    [[nodiscard]] bool attempt(const Calls &calls) {
        if (setjmp(escape_))
            return false;
        calls();
        return true;
    }

    // The same, but throws.
    template <class Calls>
    void run(const Calls &calls) {
        if (!attempt(calls))
            throw_error();
    }

protected:
    Session();

    // Call before jpeg_create_*(), which clears every field but these two.
    template <class Info>
    void attach(Info &info) {
        info.err = &errors_;
        info.client_data = this;
    }

    static void limit_scans(j_common_ptr info);

private:
    [[noreturn]] static void on_error(j_common_ptr info);
    static void on_message(j_common_ptr info, int level);
    [[noreturn]] void throw_error() const;

    jpeg_error_mgr errors_{};
    std::jmp_buf escape_{};
    std::array<char, JMSG_LENGTH_MAX> diagnostic_{}, error_{};
    bool too_many_scans_ = false;
};

class Decompressor : public Session {
public:
    // With much input at hand, libjpeg-turbo takes a fast loop that ignores bad Huffman codes.
    // Given as few bytes at a time as djpeg gives it, it warns wherever djpeg does.
    static constexpr std::size_t kAsDjpeg = 4096;

    // Reads the header. The bytes must outlive it.
    Decompressor(const void *data, std::size_t bytes, std::size_t at_a_time = kAsDjpeg);

    jpeg_decompress_struct &operator*() { return info_; }
    jpeg_decompress_struct *operator->() { return &info_; }

private:
    struct Info : jpeg_decompress_struct {
        ~Info() { jpeg_destroy_decompress(this); }
    };
    struct Source : jpeg_source_mgr {
        Source(const void *data, std::size_t bytes, std::size_t at_a_time);
        static boolean fill(j_decompress_ptr info);
        static void skip(j_decompress_ptr info, long bytes);

        const JOCTET *unread, *end;
        std::size_t most_bytes;
    };

    Source source_;
    Info info_{};
    jpeg_progress_mgr progress_{.progress_monitor = limit_scans};
};

class Compressor : public Session {
public:
    // With libjpeg's defaults for pixels of this kind.
    Compressor(J_COLOR_SPACE colour, int components);

    jpeg_compress_struct &operator*() { return info_; }
    jpeg_compress_struct *operator->() { return &info_; }

private:
    struct Info : jpeg_compress_struct {
        ~Info() { jpeg_destroy_compress(this); }
    };
    Info info_{};
};

} // namespace bw::jpeg::libjpeg
