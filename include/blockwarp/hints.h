/* Hints for an HEVC encoder: every PU's vector into every reference, and what is worth trying. */
#ifndef BLOCKWARP_HINTS_H
#define BLOCKWARP_HINTS_H

#include <blockwarp/motion.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BW_MAX_LIST_LENGTH 16 /* References in one list. */
#define BW_QP_BLOCK_SIZE 16
#define BW_MAX_PUS_PER_CU 13 /* An 8x8 CU has the first five. */
#define BW_MAX_HASTE 64

/* Asking -------------------------------------------------------------------------------------- */

/* Its 16 bytes never change. */
typedef struct bw_hint_reference {
    const bw_picture *picture;
    /* Weighted prediction of luma, on the scale of 8 bits: a sample s stands for
     * s * (1 + weight_change / 128) + offset. Both are 0 without it. */
    int32_t weight_change, offset;
} bw_hint_reference;

typedef struct bw_hint_request {
    size_t size;
    const bw_picture *current;
    /* The slice's two lists. List 0 has at least one picture. List 1 is empty in a P slice. A
     * picture may stand in several places, and is searched once for each weighting. */
    int32_t list_lengths[2];
    bw_hint_reference lists[2][BW_MAX_LIST_LENGTH];
    int32_t qp; /* The slice's, 0 to 51. */
    /* NULL, or what adaptive quantisation adds to `qp` in each 16x16 block, in raster order. */
    const int8_t *qp_offsets;
    /* How the encoder decides, which settles what each trial costs it. */
    int32_t square_only; /* 1 if it never tries a CU as two PUs. */
    int32_t full_rdo;    /* 1 if it codes every candidate; 0 if only the best by SATD. */
    /* -64 to 64. Each 8 more rules out trials that gain twice as much for their time. */
    int32_t haste;
    int32_t reserved; /* 0. */
} bw_hint_request;

/* One picture's hints. They may outlive the engine and the pictures. */
typedef struct bw_hints bw_hints;

/* On a GPU it only queues work; the CPU back ends do the work here. Requests do not take turns,
 * with one another or with the engine's other calls. Of the engine's options, `search` and `range`
 * apply. Pictures are compared on the top 8 bits of their luma. */
BW_API bw_status bw_me_request_hints(bw_me *me, const bw_hint_request *request, bw_hints **hints);

/* Blocks until the hints can be read. */
BW_API bw_status bw_hints_wait(bw_hints *hints);

/* BW_OK if they can be read, and BW_AGAIN if not yet. */
BW_API bw_status bw_hints_poll(bw_hints *hints);

/* Blocks until the work is done. */
BW_API void bw_hints_destroy(bw_hints *hints);

/* Reading ----------------------------------------------------------------------------------------
 * After bw_hints_wait() or bw_hints_poll() has returned BW_OK, any number of threads may read at
 * once. Until then, and for a place that the picture or a list does not have, these give NULL.
 *
 * A cost is SATD + lambda * bits, at the CU's own QP. Hints may get better from release to release,
 * and are the same on every back end. */

/* Bit n, for n from 0 to 7, is HEVC's PartMode n. */
typedef enum bw_trial {
    BW_TRY_2Nx2N = 1 << BW_PART_2Nx2N, /* Without it, no other inter shape is set either. */
    BW_TRY_2NxN = 1 << BW_PART_2NxN,
    BW_TRY_Nx2N = 1 << BW_PART_Nx2N,
    BW_TRY_INTRA_NxN = 1 << 3, /* Never without BW_TRY_INTRA. */
    BW_TRY_2NxnU = 1 << BW_PART_2NxnU,
    BW_TRY_2NxnD = 1 << BW_PART_2NxnD,
    BW_TRY_nLx2N = 1 << BW_PART_nLx2N,
    BW_TRY_nRx2N = 1 << BW_PART_nRx2N,
    BW_TRY_INTRA = 1 << 8,
    BW_TRY_BOTH_LISTS = 1 << 9, /* 2Nx2N, predicted from one reference of each list. */
    BW_TRY_WHOLE = 1 << 10,     /* This size at all, merge and skip included. Else split. */
    BW_TRY_SPLIT = 1 << 11      /* The four quarters. */
} bw_trial;

/* What an encoder has found out about a CU so far, which says much about what else can win. */
typedef enum bw_finding {
    BW_FOUND_SKIP = 1,  /* The best whole mode so far is a skip. */
    BW_FOUND_SPLIT = 2, /* The quarters have been tried, and beat it. */
    BW_FINDINGS = 4     /* The combinations. */
} bw_finding;

typedef struct bw_cu_hint {
    size_t size;
    /* A mask of bw_trial for each mask of bw_finding. Start with trials[0]. */
    uint16_t trials[BW_FINDINGS];
    /* For each PU and list, the references worth trying; bit 0 is the list's first. Never 0 for a
     * PU and a list that exist. */
    uint16_t references[BW_MAX_PUS_PER_CU][2];
    uint32_t inter_cost; /* As one PU, with its best reference. */
    uint32_t intra_cost; /* Roughly, from the neighbours' source samples. */
    uint32_t internal;   /* The library's own. */
} bw_cu_hint;

/* PUs come in arrays, so this struct has no `size`: its 8 bytes never change. */
typedef struct bw_pu_hint {
    bw_vector mv;
    uint32_t cost; /* Bits count from the neighbours' vectors, and leave out the reference's. */
} bw_pu_hint;

/* The CU of `side` 8, 16, 32 or 64 at (x, y), both multiples of it. As in HEVC, a CU that crosses
 * the edge of the picture, padded to a multiple of 8, does not exist. */
BW_API const bw_cu_hint *bw_hints_cu(const bw_hints *hints, int x, int y, int side);

/* The PUs of a CU in one reference. Here and below, `cu` is what bw_hints_cu() gave, not a copy. */
BW_API const bw_pu_hint *bw_hints_pus(const bw_hints *hints, const bw_cu_hint *cu, int list,
                                      int reference);

/* A PU's place in those, and in bw_cu_hint.references. `part` is 0, or 1 for the second PU. */
static inline int bw_pu_index(int part_mode, int part) {
    return part_mode == BW_PART_2Nx2N ? 0 : 2 * part_mode - (part_mode < 4 ? 1 : 3) + part;
}

/* The `*count` numbers that the CU's trials were decided from, for fitting a policy to an encoder.
 * The library's source says what they mean. A later release may add more at the end. */
BW_API const int8_t *bw_hints_evidence(const bw_hints *hints, const bw_cu_hint *cu, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
