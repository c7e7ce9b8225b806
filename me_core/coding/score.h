// Scores how badly each CTU's tiles match.
#pragma once

#include "me_core/coding/grid_matches.h"
#include "runtime/pass.h"

BW_NAMESPACE_BEGIN(bw::me)

typedef struct ScorePass {
    Grid grid; // CTUs.
    CostModel model;
    GridMatches tiles;
    BW_GLOBAL uint64_t *scores; // Out, one a CTU.
} ScorePass;

// About the squared error, so that a few very bad tiles count for more than many fair ones.
BW_KERNEL void score_ctu(const ScorePass *pass, Team team, BW_LOCAL NoScratch *scratch, int ctu_x,
                         int ctu_y) {
    (void)scratch;
    uint64_t score = 0;
    for (int tile = team.lane; tile < kTilesPerCtu; tile += team.size) {
        const int x = ctu_x * kCtuSize + tile % 8 * kTileSize;
        const int y = ctu_y * kCtuSize + tile / 8 * kTileSize;
        if (x < pass->tiles.layout.width && y < pass->tiles.layout.height) {
            const uint64_t error =
                distortion_of(pass->model, *match_covering(pass->tiles, x, y, 0, 0));
            score += pass->model.metric == kSsd ? error : error * error;
        }
    }
    score = team_sum(team, score);
    if (team.lane == 0)
        pass->scores[ctu_y * pass->grid.columns + ctu_x] = score;
}

BW_PASS(ScorePass, score_ctu, 32, NoScratch)

BW_NAMESPACE_END
