// The bodies of the flow's passes, in the order in which they build on one another.

#include "me_core/flow/pyramid.inl"
#include "me_core/flow/tone.inl"
#include "me_core/flow/window.inl"

#include "me_core/flow/dominant.inl"
#include "me_core/flow/evidence.inl"
#include "me_core/flow/linearise.inl"
#include "me_core/flow/propagate.inl"
#include "me_core/flow/review.inl"
#include "me_core/flow/scan.inl"
#include "me_core/flow/solve.inl"
#include "me_core/flow/tabulate.inl"
