// Packs the listed blocks into the array that the API hands out.
#pragma once

#include "me_core/agreement.h"
#include "me_core/passes/summary.h"

BW_NAMESPACE_BEGIN(bw::me)

// bw_block, for code that cannot include the API's headers.
typedef struct __attribute__((aligned(16))) Block {
    uint16_t x, y;
    uint8_t width, height, cu_size, part_mode;
    Vector vector;
    int16_t reference;
    uint8_t chosen, confidence;
    uint64_t distortion, cost;
} Block;

typedef struct PackPass {
    Grid grid; // Directions by CTUs.
    Layout layout;
    CostModel model;
    MatchTables tables;
    BW_GLOBAL const Partition *partitions;
    BW_GLOBAL const int32_t *first_blocks;
    BW_GLOBAL const Summary *summary;
    // The first level of each pyramid. The references are laid out like the current picture.
    Plane current;
    BW_GLOBAL uint8_t *references[kMaxReferences];
    int least_cut_score;
    BW_GLOBAL Block *blocks; // Out.
} PackPass;

BW_CONSTANT(kNoiseCornerShare, 3);

// In hundredths.
BW_KERNEL int confidence_of_block(const PackPass *pass, int reference, Rectangle area,
                                  Vector vector) {
    if (pass->summary->cut_scores[reference] >= pass->least_cut_score)
        return 0;
    Plane other = pass->current;
    other.origin = pass->references[reference];
    const int agreement =
        agreement_of(lone_lane(), pass->current, other, area, shift_rounded(vector.x, 2),
                     shift_rounded(vector.y, 2), kNoiseCornerShare);
    return (100 * agreement + kFullAgreement / 2) / kFullAgreement;
}

BW_KERNEL void pack_ctu(const PackPass *pass, Team team, BW_LOCAL NoScratch *scratch, int direction,
                        int ctu) {
    (void)scratch;
    const Layout layout = pass->layout;
    const int first_of_direction = direction * pass->summary->blocks_per_direction;
    Plane nearest = pass->current;
    nearest.origin = pass->references[pass->tables.first[direction]];
    prefetch_coming_ctu(pass->current, layout, ctu);
    prefetch_coming_ctu(nearest, layout, ctu);
    for (int i = team.lane; i < pass->partitions[ctu].listed_count; i += team.size) {
        const ListedUnit listed = listed_unit(layout, pass->partitions, ctu, i);
        const Rectangle area = clip_to_picture(layout, listed.unit.area);
        const int reference = best_reference(&pass->tables, direction, listed.index);
        const Match match = pass->tables.matches[reference][listed.index];
        const Block block = {(uint16_t)area.x,
                             (uint16_t)area.y,
                             (uint8_t)area.width,
                             (uint8_t)area.height,
                             (uint8_t)listed.unit.cu_size,
                             (uint8_t)listed.unit.part_mode,
                             match.vector,
                             pass->tables.distances[reference],
                             listed.chosen,
                             (uint8_t)confidence_of_block(pass, reference, area, match.vector),
                             distortion_of(pass->model, match),
                             match.cost};
        // A fixed grid goes in the picture's raster order, so that it reshapes into an array.
        const int place = layout.block
                              ? area.y / layout.block * divide_up(layout.width, layout.block) +
                                    area.x / layout.block
                              : pass->first_blocks[ctu] + i;
        pass->blocks[first_of_direction + place] = block;
    }
}

BW_PASS(PackPass, pack_ctu, 32, NoScratch)

BW_NAMESPACE_END
