// Finds how each layer's light differs from the current frame's, as in a fade or a flash.
#pragma once

#include "me_core/flow/affine_fit.h"
#include "me_core/flow/flow.h"
#include "runtime/pass.h"
#include "temporal/layers/layers.h"

BW_NAMESPACE_BEGIN(bw::temporal)

BW_CONSTANT(kLightSide, 32); // Light is compared on a lattice of 8x8 blocks.
BW_CONSTANT(kLightPoints, kLightSide *kLightSide);

// What a layer's sample lacks: the offset, plus the gain for each 4096 above the middle value.
typedef struct Light {
    int32_t offset, gain;
} Light;

BW_FUNCTION int relit(Light light, int sample) {
    return sample + light.offset + shift_rounded(light.gain * (sample - kMidSample), 12);
}

// An item is a point of the lattice in a layer, or in the current frame after the last layer.
typedef struct MeansPass {
    Grid grid;
    Plane current;
    Layers layers;
    BW_GLOBAL uint16_t *means; // Out, one an item.
} MeansPass;

BW_KERNEL void find_means(const MeansPass *pass, Team team, BW_LOCAL NoScratch *scratch, int point,
                          int layer) {
    (void)scratch;
    const bool is_current = layer == pass->layers.count;
    if (!is_current && !pass->layers.admission->is_usable[layer])
        return;
    const Plane plane = is_current ? pass->current : layer_at(pass->layers, layer);
    const int left = (2 * (point % kLightSide) + 1) * plane.width / (2 * kLightSide) - 4;
    const int top = (2 * (point / kLightSide) + 1) * plane.height / (2 * kLightSide) - 4;
    uint32_t sum = 0;
    for (int y = 0; y < 8; ++y)
        for (int x = team.lane; x < 8; x += team.size)
            sum += row16(plane, top + y)[left + x];
    sum = (uint32_t)team_sum(team, sum);
    if (team.lane == 0)
        pass->means[layer * kLightPoints + point] = (uint16_t)((sum + 32) / 64);
}

BW_PASS(MeansPass, find_means, 8, NoScratch)

// An item is a layer.
typedef struct LightPass {
    Grid grid;
    BW_GLOBAL const Admission *admission;
    BW_GLOBAL const uint16_t *means;
    BW_GLOBAL Light *lights; // Out.
} LightPass;

BW_CONSTANT(kLightRounds, 4);
BW_CONSTANT(kBrightnessBits, 9); // The fit drops so many of a mean's bits.
BW_CONSTANT(kGainDamping, 4); // Added to the variance of that, since a plain picture shows no gain.

// One round of least squares, which forgets the points that miss by `tolerance`, as hidden ones do.
// It returns the next tolerance.
BW_KERNEL int refine_light(Team team, BW_GLOBAL const uint16_t *ours,
                           BW_GLOBAL const uint16_t *theirs, Light *light, int tolerance) {
    FitSums sums = no_points();
    uint64_t errors = 0;
    for (int i = team.lane; i < kLightPoints; i += team.size) {
        const int miss = ours[i] - relit(*light, theirs[i]);
        const int weight = abs_int(miss) <= tolerance;
        add_point(&sums, weight, shift_rounded(theirs[i] - kMidSample, kBrightnessBits), 0, miss,
                  0);
        errors += (uint32_t)(weight * abs_int(miss));
    }
    join_points(team, &sums);
    errors = team_sum(team, errors);
    if (sums.weight == 0)
        return tolerance;
    sums.xx += kGainDamping * sums.weight;
    const AffineFit fit = solve_fit(&sums);
    light->offset += (int32_t)divide_rounded(fit.origin[0], 4096);
    light->gain =
        clamp_int(light->gain + (int32_t)divide_rounded(fit.across[0], 1 << kBrightnessBits), -4096,
                  2 * 4096);
    return 3 * (int)(errors / (uint64_t)sums.weight) + 1;
}

BW_KERNEL void fit_light(const LightPass *pass, Team team, BW_LOCAL NoScratch *scratch, int layer,
                         int unused) {
    (void)scratch;
    (void)unused;
    if (!pass->admission->is_usable[layer])
        return;
    Light light = {0, 0};
    for (int round = 0, tolerance = kMaxSample; round < kLightRounds; ++round)
        tolerance = refine_light(team, pass->means + pass->grid.columns * kLightPoints,
                                 pass->means + layer * kLightPoints, &light, tolerance);
    if (team.lane == 0)
        pass->lights[layer] = light;
}

BW_PASS(LightPass, fit_light, 32, NoScratch)

BW_NAMESPACE_END
