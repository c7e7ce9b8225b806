/* The motion searches of an encoder's lookahead: what each 16x16 block would cost in a P or a B
 * picture, for choosing picture types, finding cuts and sharing out the bits. */
#ifndef BLOCKWARP_LOOKAHEAD_H
#define BLOCKWARP_LOOKAHEAD_H

#include <blockwarp/motion.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BW_LOOKAHEAD_BLOCK_SIZE 16
#define BW_MAX_LOOKAHEAD_REACH 17

/* It may outlive the engine. Calls on it take turns with one another, but not with the engine's. */
typedef struct bw_lookahead bw_lookahead;

/* The costs that one picture completes. They may outlive the lookahead and the picture. */
typedef struct bw_costs bw_costs;

/* The engine must have goal=coding. `reach`, from 1 to BW_MAX_LOOKAHEAD_REACH, is the greatest
 * distance between two pictures that are compared: one more than the longest run of B pictures. If
 * `weighted` is not 0, a block may take an earlier picture with a fade undone. */
BW_API bw_status bw_lookahead_create(bw_me *me, int reach, int weighted, bw_lookahead **lookahead);

BW_API void bw_lookahead_destroy(bw_lookahead *lookahead);

/* Takes the next picture in the order of display. On a GPU it only queues work. */
BW_API bw_status bw_lookahead_add(bw_lookahead *lookahead, const bw_picture *picture,
                                  bw_costs **costs);

/* Blocks until the costs can be read. */
BW_API bw_status bw_costs_wait(bw_costs *costs);

/* BW_OK if they can be read, and BW_AGAIN if not yet. Until one of these two calls has given BW_OK,
 * the costs also hold the device's memory for their pictures. */
BW_API bw_status bw_costs_poll(bw_costs *costs);

/* Blocks until the work is done. */
BW_API void bw_costs_destroy(bw_costs *costs);

/* Reading ----------------------------------------------------------------------------------------
 * Each table has an entry for every block that holds a pixel, in raster order. A distance counts
 * back from the picture that was added. The functions give NULL before the costs can be read, and
 * for a distance beyond the reach or before the first picture. Any number of threads may read.
 *
 * Pictures are compared at half their size, where a sample is the mean of 2x2 pixels, and at their
 * own depth, up to 12 bits. A cost is the SATD of the 8x8 samples. A search adds the vector's bits,
 * each as one step of an 8-bit sample. */

/* Its 8 bytes never change. */
typedef struct bw_block_cost {
    /* In quarters of a half-size sample. The match lies at most one block outside the picture. */
    bw_vector mv;
    uint32_t cost;
} bw_block_cost;

/* The added picture's blocks, predicted from the picture at `distance`. */
BW_API const bw_block_cost *bw_costs_backward(const bw_costs *costs, int distance);

/* The blocks of the picture at `distance`, predicted from the added one. */
BW_API const bw_block_cost *bw_costs_forward(const bw_costs *costs, int distance);

/* The blocks of the picture at the distance `middle`, predicted from both the one at the greater
 * distance `first` and the added one: by the searches' vectors or by zeros, whichever is better. */
BW_API const uint32_t *bw_costs_between(const bw_costs *costs, int first, int middle);

#ifdef __cplusplus
}
#endif

#endif
