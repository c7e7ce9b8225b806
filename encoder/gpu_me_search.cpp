// SPDX-License-Identifier: GPL-2.0-or-later
// Replaces x265's motion search for one PU.
//
// Hints come from source pictures and guessed predictors. So each hinted vector is scored again
// here, on the reconstruction, along with the two real predictors. The best vector of each list is
// then refined by a quarter pixel. Only luma counts, as with subme=2; the mode decision that
// follows counts chroma.
#include "search.h"

#include <blockwarp/hints.h>

#include <algorithm>
#include <array>

namespace X265_NS {
namespace {

constexpr uint32_t kPredictorBits = 1;

// One PU's search in one list, by SATD and rate.
class ListSearch {
public:
    ListSearch(MotionEstimate &estimator, int bit_weight, MV least, MV most)
        : estimator_(estimator), bit_weight_(bit_weight), least_(least), most_(most) {}

    struct Reference {
        int ref_idx;
        int ref_idx_cost; // The rate of ref_idx.
        ReferencePlanes *planes;
        const MV *predictors;
    };

    void try_reference(const Reference &reference, MV hinted) {
        const MV *predictors = reference.predictors;
        offer(reference, predictors[0]);
        if (predictors[1] != predictors[0])
            offer(reference, predictors[1]);
        if (hinted != predictors[0] && hinted != predictors[1])
            offer(reference, hinted);
    }

    // A quarter pixel along each axis. Where one side is better, the other is not tried.
    void refine() {
        const Reference reference = reference_;
        for (const MV axis : {MV(1, 0), MV(0, 1)})
            if (!offer(reference, vector_ + axis))
                offer(reference, vector_ - axis);
    }

    [[nodiscard]] int ref_idx() const { return reference_.ref_idx; }
    [[nodiscard]] MV vector() const { return vector_; }
    [[nodiscard]] int satd() const { return satd_; }
    [[nodiscard]] int cost() const { return cost_; }
    [[nodiscard]] int predictor() const { return nearer_predictor(reference_, vector_); }

private:
    [[nodiscard]] int rate(MV predictor, MV vector) const {
        estimator_.setMVP(predictor);
        return bit_weight_ * estimator_.mvcost(vector);
    }

    [[nodiscard]] int nearer_predictor(const Reference &reference, MV vector) const {
        return rate(reference.predictors[1], vector) < rate(reference.predictors[0], vector);
    }

    bool offer(const Reference &reference, MV vector) {
        vector = vector.clipped(least_, most_);
        const int overhead =
            reference.ref_idx_cost +
            std::min(rate(reference.predictors[0], vector), rate(reference.predictors[1], vector));
        if (overhead >= cost_)
            return false;
        const int satd = estimator_.hinted_satd(reference.planes, vector);
        if (satd + overhead >= cost_)
            return false;
        reference_ = reference;
        vector_ = vector;
        satd_ = satd;
        cost_ = satd + overhead;
        return true;
    }

    MotionEstimate &estimator_;
    int bit_weight_;
    MV least_, most_;

    Reference reference_{};
    MV vector_{0, 0};
    int satd_ = 0, cost_ = MotionEstimate::COST_MAX;
};

} // namespace

int MotionEstimate::hinted_satd(ReferencePlanes *planes, const MV &vector) {
    const PicYuv &picture = *planes->reconPic;
    blockOffset = picture.getLumaAddr(ctuAddr, absPartIdx) - picture.getLumaAddr(0);
    return subpelCompare(planes, vector, satd);
}

// Bi-prediction from two zero vectors adds little to the hints. But below rd 3 fades rely on it,
// and at a slice's edge it is the only way to get a zero vector.
bool Search::tries_zero_pair() const {
    return !is_hinted() || m_param->rdLevel < 3 || (m_param->maxSlices > 1 && m_bFrameParallel);
}

// A merge candidate with an earlier one's motion predicts the same for more bits.
bool Search::repeats_a_candidate(const MVField (*fields)[2], const uint8_t *lists, uint32_t index) {
    const auto is_alike_in = [&](uint32_t other, int list) {
        const MVField &a = fields[index][list], &b = fields[other][list];
        return !(lists[index] >> list & 1) || (a.mv == b.mv && a.refIdx == b.refIdx);
    };
    for (uint32_t other = 0; other < index; ++other)
        if (lists[other] == lists[index] && is_alike_in(other, 0) && is_alike_in(other, 1))
            return true;
    return false;
}

void Search::search_hinted(Mode &mode, const CUGeom &geometry, int part, uint32_t limit,
                           uint32_t merge_cost) {
    CUData &cu = mode.cu;
    const bw_cu_hint *hint = m_hints->of_cu(*cu.m_encData->getPicCTU(cu.m_cuAddr), geometry);
    const int index = bw_pu_index(cu.m_partSize[0], part);
    const int lists = m_slice->isInterB() ? 2 : 1;

    // Below rd 3, modes are chosen by SATD alone. Vectors that chase a fade's brightness would then
    // win, and cost more bits than they save, so bits count double.
    const int bit_weight = m_param->rdLevel < 3 ? 2 : 1;

    // The vectors that the picture's margins, frame threads, slices and intra refresh allow.
    MV least;
    MV most;
    m_vertRestriction = false;
    setSearchRange(cu, MV(0, 0), BW_MAX_PICTURE_SIDE / 8, least, most);

    for (int list = 0; list < lists; ++list) {
        MotionData &best = mode.bestME[part][list];
        best.ref = -1;
        // The references that limit-refs allows: 16 bits a list. A `limit` of 0 allows all.
        const uint32_t allowed = (limit ? limit : MAX_UINT) >> 16 * list & 0xffff;
        if (!allowed)
            continue;
        const uint32_t advised = hint->references[index][list];
        const uint32_t ref_mask = advised & allowed ? advised & allowed : advised;
        const int length = m_slice->m_numRefIdx[list];
        ListSearch search(m_me, bit_weight, least.toQPel(), most.toQPel());
        for (int ref_idx = 0; ref_idx < length; ++ref_idx) {
            if (!(ref_mask >> ref_idx & 1))
                continue;
            MV *predictors = mode.amvpCand[list][ref_idx];
            std::array<MV, (MD_ABOVE_LEFT + 1) * 2 + 2> neighbours;
            cu.getPMV(mode.interNeighbours, list, ref_idx, predictors, neighbours.data());
            const bw_vector mv = bw_hints_pus(m_hints->handle, hint, list, ref_idx)[index].mv;
            search.try_reference({ref_idx,
                                  static_cast<int>(m_rdCost.getCost(getTUBits(ref_idx, length))),
                                  &m_slice->m_mref[list][ref_idx], predictors},
                                 MV(mv.x, mv.y));
        }
        if (static_cast<uint32_t>(search.cost()) < merge_cost)
            search.refine();

        best.ref = search.ref_idx();
        best.mv = search.vector();
        best.mvpIdx = search.predictor();
        best.mvp = mode.amvpCand[list][best.ref][best.mvpIdx];
        m_me.setMVP(best.mvp);
        best.mvCost = m_me.mvcost(best.mv);
        best.bits =
            static_cast<int>(m_listSelBits[list] + kPredictorBits + getTUBits(best.ref, length) +
                             bit_weight * m_me.bitcost(best.mv));
        best.cost = search.satd() + m_rdCost.getCost(best.bits);
    }
    x265_emms();
}

} // namespace X265_NS
