/*
 * The quantisation and Huffman tables that a picture of motion JPEG leaves to those after it.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef AVCODEC_GPU_JPEG_TABLES_H
#define AVCODEC_GPU_JPEG_TABLES_H

#include <blockwarp/jpeg.h>

/* A DQT or DHT segment of one table, with its marker. */
typedef struct GPUJPEGTable {
    uint8_t segment[4 + 1 + 16 + 256];
    int size; ///< 0 if there is none
} GPUJPEGTable;

/* Zeroed to begin with. */
typedef struct GPUJPEGTables {
    GPUJPEGTable slots[12]; ///< four each of quantisers, DC codes and AC codes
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
