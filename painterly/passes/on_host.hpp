// How a CPU paints. These passes have no shared body, since neither method suits a GPU.
#pragma once

#include "painterly/binned.h"
#include "runtime/pass.h"

namespace bw::paint {

// The specification, in reference/. It shares no arithmetic with the other back ends.
struct ReferencePass {
    Canvas source, target;
    Brush brush;
};

BW_HANDWRITTEN_PASS(ReferencePass, Backends{.reference = true})

// Paints from what BinPass made, in simd/.
struct TilesPass {
    BinnedPicture binned;
    Canvas target;
    Brush brush;
};

BW_HANDWRITTEN_PASS(TilesPass, Backends{.cpu = true})

} // namespace bw::paint
