/*
 * The quantisation and Huffman tables that a picture of motion JPEG leaves to those after it.
 *
 * The library decodes each file by itself, so the tables that a picture lacks are copied into it.
 *
 * SPDX-License-Identifier: MIT
 */

#include "libavutil/error.h"
#include "libavutil/mem.h"
#include "bytestream.h"
#include "gpu_jpeg_tables.h"
#include "mjpeg.h"

enum { FIRST_HUFFMAN = GPU_JPEG_SLOTS_PER_KIND, COEFFICIENTS = 64 };

/* Gives the size and the slot of the table at data. The size is 0 if the table is cut short or bad. */
static int measure_table(int marker, const uint8_t *data, int left, int *slot)
{
    const int kind = data[0] >> 4, number = data[0] & 15;
    int size;

    if (marker == DQT) {
        *slot = number;
        size  = 1 + COEFFICIENTS * (kind ? 2 : 1); /* A quantiser's kind is its precision. */
    } else {
        *slot = FIRST_HUFFMAN + kind * GPU_JPEG_SLOTS_PER_KIND + number;
        size  = 1 + GPU_JPEG_CODE_LENGTHS;
        for (int length = 1; length <= GPU_JPEG_CODE_LENGTHS && length < left; length++)
            size += data[length];
    }
    return kind <= 1 && number < GPU_JPEG_SLOTS_PER_KIND && size <= FFMIN(left, GPU_JPEG_LARGEST_TABLE) ? size : 0;
}

/* Stores the tables of a DQT or DHT segment. Returns a bit for each slot that was filled. */
static unsigned keep_segment(GPUJPEGTables *tables, int marker, const uint8_t *data, int left)
{
    unsigned filled = 0;

    for (int size, slot; left > 0 && (size = measure_table(marker, data, left, &slot)); data += size, left -= size) {
        uint8_t *out = tables->slots[slot].segment;

        bytestream_put_be16(&out, GPU_JPEG_MARKER_PREFIX << 8 | marker);
        bytestream_put_be16(&out, 2 + size);
        bytestream_put_buffer(&out, data, size);
        tables->slots[slot].size = GPU_JPEG_SEGMENT_HEADER + size;
        filled |= 1 << slot;
    }
    return filled;
}

/* Stores the tables of all segments before the first scan. Returns as keep_segment() does. */
static unsigned keep_header(GPUJPEGTables *tables, bw_jpeg_file file)
{
    GetByteContext gb;
    unsigned filled = 0;

    bytestream2_init(&gb, file.data, file.bytes);
    while (bytestream2_get_bytes_left(&gb) >= GPU_JPEG_SEGMENT_HEADER) {
        int marker, size;

        if (bytestream2_get_byte(&gb) != GPU_JPEG_MARKER_PREFIX ||
            bytestream2_peek_byte(&gb) == GPU_JPEG_MARKER_PREFIX)
            continue;
        marker = bytestream2_get_byte(&gb);
        if (marker == SOS)
            break;
        if (marker <= TEM || (marker >= RST0 && marker <= EOI))
            continue;
        size = bytestream2_get_be16(&gb) - 2;
        size = av_clip(size, 0, bytestream2_get_bytes_left(&gb));
        if (marker == DQT || marker == DHT)
            filled |= keep_segment(tables, marker, gb.buffer, size);
        bytestream2_skip(&gb, size);
    }
    return filled;
}

int ff_gpu_jpeg_carry_tables(GPUJPEGTables *tables, int index, int width, bw_jpeg_file *file)
{
    const unsigned own = keep_header(tables, *file);
    /* A picture of another width, with quantisers of its own, comes from another source. If it has no
     * Huffman tables it means the standard ones, and not those of the picture before. */
    const int is_new = width != tables->width && av_zero_extend(own, FIRST_HUFFMAN);
    size_t lacking = 0;
    uint8_t *out;

    tables->width = width;
    for (int slot = 0; slot < GPU_JPEG_SLOTS; slot++) {
        if (own >> slot & 1)
            continue;
        if (is_new)
            tables->slots[slot].size = 0;
        lacking += tables->slots[slot].size;
    }
    if (!lacking)
        return 0;

    av_fast_malloc(&tables->copies[index], &tables->copy_sizes[index], file->bytes + lacking);
    if (!(out = tables->copies[index]))
        return AVERROR(ENOMEM);
    bytestream_put_be16(&out, GPU_JPEG_MARKER_PREFIX << 8 | SOI);
    for (int slot = 0; slot < GPU_JPEG_SLOTS; slot++)
        if (!(own >> slot & 1))
            bytestream_put_buffer(&out, tables->slots[slot].segment, tables->slots[slot].size);
    memcpy(out, (const uint8_t *)file->data + 2, file->bytes - 2);
    *file = (bw_jpeg_file){ tables->copies[index], file->bytes + lacking };
    return 0;
}

void ff_gpu_jpeg_free_tables(GPUJPEGTables *tables)
{
    for (int i = 0; i < FF_ARRAY_ELEMS(tables->copies); i++)
        av_freep(&tables->copies[i]);
}
