/* Preloaded into x265 as a control: every hinted vector becomes zero. */
#include <blockwarp/hints.h>

const bw_pu_hint *bw_hints_pus(const bw_hints *hints, const bw_cu_hint *cu, int list,
                               int reference) {
    static const bw_pu_hint zeros[BW_MAX_PUS_PER_CU];
    (void)hints;
    (void)cu;
    (void)list;
    (void)reference;
    return zeros;
}
