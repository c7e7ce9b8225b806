// Sets a component to the middle value: the residual where there is no reference.
#pragma once

#include "base/component.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::report)

typedef struct NoResidualPass {
    Grid grid; // One column, and the component's rows.
    Component canvas;
} NoResidualPass;

BW_KERNEL void show_no_residual(const NoResidualPass *pass, Team team, BW_LOCAL NoScratch *scratch,
                                int column, int y) {
    (void)scratch;
    (void)column;
    for (int x = team.lane; x < pass->canvas.width; x += team.size)
        store_sample(pass->canvas, x, y, 1 << (pass->canvas.depth - 1));
}

BW_PASS(NoResidualPass, show_no_residual, 32, NoScratch)

BW_NAMESPACE_END
