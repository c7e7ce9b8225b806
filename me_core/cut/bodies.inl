// The bodies of the scene cut's passes. They build on those of the flow.

#include "me_core/cut/compare.inl"
#include "me_core/cut/score.inl"
#include "me_core/cut/thumbnail.inl"
