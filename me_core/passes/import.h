// Makes the plane that is searched from a picture of any format.
#ifndef BLOCKWARP_ME_CORE_PASSES_IMPORT_H
#define BLOCKWARP_ME_CORE_PASSES_IMPORT_H

#include "base/component.h"
#include "me_core/plane.h"
#include "runtime/team.h"

BW_NAMESPACE_BEGIN(bw::me)

BW_CONSTANT(kImportRun, 512);

typedef struct ImportPass {
    Grid grid;           // Runs of kImportRun stored samples, by stored rows.
    Component source[3]; // Luma; or red, green and blue.
    int is_rgb;
    Plane luma; // Out.
} ImportPass;

BW_NAMESPACE_END

#endif
