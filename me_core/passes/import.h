// Makes the plane that is searched from a picture of any format.
#pragma once

#include "base/component.h"
#include "me_core/plane.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kImportRun, 512);

typedef struct ImportPass {
    Grid grid;           // Runs of kImportRun stored samples, by stored rows.
    Component source[3]; // Luma; or red, green and blue.
    int is_rgb;
    Plane luma; // Out.
} ImportPass;

BW_KERNEL int load_luma(const ImportPass *pass, int x, int y) {
    int luma = load_sample(pass->source[0], x, y);
    if (pass->is_rgb) {
        const int green = load_sample(pass->source[1], x, y);
        const int blue = load_sample(pass->source[2], x, y);
        luma = (77 * luma + 150 * green + 29 * blue + 128) >> 8;
    }
    return luma >> (pass->source[0].depth - pass->luma.depth);
}

// Columns `first` up to `last` of a stored row, from any format and for any columns.
BW_KERNEL void import_columns(const ImportPass *pass, Team team, int first, int last, int y) {
    const Plane luma = pass->luma;
    const int source_y = clamp_int(y, 0, luma.height - 1);
    for (int x = first + team.lane; x < last; x += team.size) {
        const int sample = load_luma(pass, clamp_int(x, 0, luma.width - 1), source_y);
        if (luma.depth == 8)
            row8(luma, y)[x] = (uint8_t)sample;
        else
            row16(luma, y)[x] = (uint16_t)sample;
    }
}

// The same for columns inside a picture whose luma has a plane of its own, as plain array loops.
BW_KERNEL void copy_columns(const ImportPass *pass, Team team, int first, int last, int y) {
    const Component source = pass->source[0];
    BW_GLOBAL const uint8_t *from = component_at(source, 0, clamp_int(y, 0, source.height - 1));
    if (source.depth == 8) {
        BW_GLOBAL uint8_t *to = row8(pass->luma, y);
        for (int x = first + team.lane; x < last; x += team.size)
            to[x] = from[x];
    } else {
        BW_GLOBAL const uint16_t *words = (BW_GLOBAL const uint16_t *)from;
        BW_GLOBAL uint16_t *to = row16(pass->luma, y);
        const int shift = source.shift + source.depth - pass->luma.depth;
        const int brightest = (1 << pass->luma.depth) - 1;
        for (int x = first + team.lane; x < last; x += team.size)
            to[x] = (uint16_t)min_int(words[x] >> shift, brightest);
    }
}

BW_KERNEL void import_luma(const ImportPass *pass, Team team, BW_LOCAL NoScratch *scratch, int run,
                           int row) {
    (void)scratch;
    const int y = row - kPlaneMargin;
    const int first = run * kImportRun - kPlaneMargin;
    const int last = min_int(first + kImportRun, stored_side(pass->luma.width) - kPlaneMargin);
    const int copy_first = max_int(first, 0);
    const int copy_last = pass->is_rgb ? copy_first : clamp_int(pass->luma.width, copy_first, last);
    import_columns(pass, team, first, copy_first, y);
    copy_columns(pass, team, copy_first, copy_last, y);
    import_columns(pass, team, copy_last, last, y);
}

BW_LOCKSTEP_PASS(ImportPass, import_luma, 32, NoScratch)

BW_NAMESPACE_END
