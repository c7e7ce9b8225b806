/*
 * The quantisation and Huffman tables that a picture of motion JPEG leaves to those after it.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVCODEC_GPU_JPEG_TABLES_H
#define AVCODEC_GPU_JPEG_TABLES_H

#include <blockwarp/jpeg.h>

enum {
    GPU_JPEG_MARKER_PREFIX  = 0xFF, ///< the byte before each marker that mjpeg.h names
    GPU_JPEG_SEGMENT_HEADER = 4,    ///< a marker with its prefix, and a length
    GPU_JPEG_CODE_LENGTHS   = 16,
    /* A Huffman table: its kind and number, a count for each length of code, and the symbols. */
    GPU_JPEG_LARGEST_TABLE  = 1 + GPU_JPEG_CODE_LENGTHS + 256,
    GPU_JPEG_SLOTS_PER_KIND = 4,
    GPU_JPEG_SLOTS          = 3 * GPU_JPEG_SLOTS_PER_KIND, ///< quantisers, DC codes and AC codes
};

/* A DQT or DHT segment of one table, with its marker. */
typedef struct GPUJPEGTable {
    uint8_t segment[GPU_JPEG_SEGMENT_HEADER + GPU_JPEG_LARGEST_TABLE];
    int size; ///< 0 if there is none
} GPUJPEGTable;

/* Zeroed to begin with. */
typedef struct GPUJPEGTables {
    GPUJPEGTable slots[GPU_JPEG_SLOTS];
    int width;              ///< of the last picture
    uint8_t *copies[2];     ///< of a packet's pictures, with the tables that they lacked
    unsigned copy_sizes[2];
} GPUJPEGTables;

/**
 * Remember the tables of a picture that bw_jpeg_probe() took. If it lacks any that came before,
 * point file to a copy that has them, which lasts until the next call with that index (0 or 1).
 */
int ff_gpu_jpeg_carry_tables(GPUJPEGTables *tables, int index, int width, bw_jpeg_file *file);

void ff_gpu_jpeg_free_tables(GPUJPEGTables *tables);

#endif /* AVCODEC_GPU_JPEG_TABLES_H */
