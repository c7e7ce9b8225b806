// SPDX-License-Identifier: GPL-2.0-or-later
// Under prune, spares RDOQ the transform blocks in which it would keep next to nothing.
#include "common.h"
#include "primitives.h"

#include "quant.h"
#include "scalinglist.h"

#include <algorithm>

namespace X265_NS {

bool Quant::is_faint(uint32_t log2_size, TextType plane) const {
    // The least peak that repays its bits, in 64ths of the quantiser's step, from 4x4 to 32x32.
    // These gained speed at no cost in BD-rate, and the next higher ones cost chroma.
    static constexpr int kLeastPeaks[2][4] = {{48, 51, 54, 58}, {42, 44, 45, 47}};

    int16_t least = 0, most = 0;
    for (int i = 0; i < 1 << 2 * log2_size; ++i) {
        least = std::min(least, m_resiDctCoeff[i]);
        most = std::max(most, m_resiDctCoeff[i]);
    }
    // The transform has scaled the coefficients up by `gain` bits, and the step counts 64ths.
    const int gain = MAX_TR_DYNAMIC_RANGE - X265_DEPTH - static_cast<int>(log2_size);
    const QpParam &qp = m_qpParam[plane];
    const int64_t step = int64_t{ScalingList::s_invQuantScales[qp.rem]} << qp.per;
    return int64_t{std::max<int>(most, -least)} << (12 - gain) <
           kLeastPeaks[plane != TEXT_LUMA][log2_size - 2] * step;
}

} // namespace X265_NS
