// search=pyramid with goal=coding: about the exhaustive search's costs, at any range.
//
// Exhaustive searches of the smaller pictures give candidates: the smaller the picture, the further
// the search reaches. Each 8x8 tile takes its cheapest candidate and goes downhill. At full size
// every PU is searched close to zero, and far only in the CTUs that still match badly. Every PU
// then chooses between that result and the vectors of its CTU's tiles.
#pragma once

#include "me_core/flow/pyramid.hpp"
#include "me_core/passes/exhaustive.h"
#include "me_core/settings.hpp"

namespace bw::me {

// Queues passes that fill in `goal.matches`: for search=full, the exhaustive pass itself.
void search_cheapest(Batch &batch, SearchMethod method, const ExhaustivePass &goal,
                     const Pyramid &current, const Pyramid &reference);

} // namespace bw::me
