// The bodies of all passes. A back end includes this in its own namespace, after the team
// functions and its form of the primitives in flow/window.inl, and of this one:
//
//   TileCells tile_distortion(Metric, Plane current, Plane reference, int x, int y, Vector)
//
// which compares the tile of `current` at (x, y), both multiples of 8, with `reference` moved by
// any vector. reference/tile.inl specifies it.

#include "me_core/coding/descend.inl"
#include "me_core/coding/pool.inl"
#include "me_core/coding/triage.inl"
#include "me_core/flow/bodies.inl"
#include "me_core/overlay/composite.inl"
#include "me_core/overlay/prediction.inl"
#include "me_core/passes/area.inl"
#include "me_core/passes/import.inl"
#include "me_core/passes/partition.inl"
#include "me_core/passes/refine.inl"
#include "me_core/passes/report.inl"

#include "me_core/cut/bodies.inl"
#include "me_core/hints/bodies.inl"
