// The C API of encoder hints.
#include "api/boundary.hpp"
#include "api/motion.hpp"
#include "me_core/hints/weight.h"

#include <blockwarp/hints.h>

using namespace bw;
using namespace bw::api;

struct bw_hints {
    std::unique_ptr<me::EncoderHints> hints;
    HomeProcess home;
};

namespace {

static_assert(BW_MAX_LIST_LENGTH == me::kMaxListLength && BW_QP_BLOCK_SIZE == me::kQpBlockSize &&
              BW_MAX_PUS_PER_CU == me::kPusPerLargeCu && int{BW_FINDINGS} == me::kFindings);
static_assert(int{BW_TRY_2Nx2N} == me::kTry2Nx2N && (BW_TRY_2NxN | BW_TRY_Nx2N) == me::kTryHalves &&
              int{BW_TRY_INTRA_NxN} == me::kTryIntraQuarters &&
              int{BW_TRY_INTRA} == me::kTryIntra && int{BW_TRY_BOTH_LISTS} == me::kTryBothLists &&
              int{BW_TRY_WHOLE} == me::kTryWhole && int{BW_TRY_SPLIT} == me::kTrySplit);
static_assert(sizeof(bw_pu_hint) == sizeof(me::PuHint) &&
              offsetof(bw_pu_hint, cost) == offsetof(me::PuHint, cost));
static_assert(sizeof(bw_cu_hint) == me::kPublicCuBytes &&
              offsetof(bw_cu_hint, references) == offsetof(me::CuHint, references) &&
              offsetof(bw_cu_hint, intra_cost) == offsetof(me::CuHint, intra_cost) &&
              offsetof(bw_cu_hint, internal) == offsetof(me::CuHint, first_slot));

me::HintRequest read_request(const bw_hint_request *pointer) {
    const bw_hint_request given = read_struct(pointer, "request");
    me::HintRequest request{.current = required(given.current, "request->current").picture,
                            .qp = within(given.qp, 0, me::kQps - 1, "request->qp"),
                            .qp_offsets = given.qp_offsets,
                            .square_only = given.square_only != 0,
                            .full_rdo = given.full_rdo != 0,
                            .haste =
                                within(given.haste, -BW_MAX_HASTE, BW_MAX_HASTE, "request->haste")};
    within(given.reserved, 0, 0, "request->reserved");
    within(given.list_lengths[0], 1, BW_MAX_LIST_LENGTH, "request->list_lengths[0]");
    within(given.list_lengths[1], 0, BW_MAX_LIST_LENGTH, "request->list_lengths[1]");
    // HEVC's weights reach 128 whole ones, with its coarsest denominator.
    constexpr int kMostChange = 128 << me::kWeightShift;
    for (int list = 0; list < 2; ++list)
        for (const auto &reference : std::span(given.lists[list], given.list_lengths[list]))
            request.lists[list].push_back(
                {required(reference.picture, "a reference").picture,
                 within(reference.weight_change, -kMostChange, kMostChange, "weight_change"),
                 within(reference.offset, -255, 255, "offset")});
    return request;
}

bool wait_for(bw_hints *hints, bool blocks) {
    required(hints, "hints").home.require("request for hints");
    return hints->hints->wait(blocks);
}

const me::CuHint &whole_record(const bw_cu_hint *cu) {
    return *reinterpret_cast<const me::CuHint *>(cu);
}

} // namespace

bw_status bw_me_request_hints(bw_me *me, const bw_hint_request *request, bw_hints **hints) {
    return guarded([&] {
        bw_hints *&created = result(hints, "hints");
        const Tenancy::Call call(required(me, "me").tenancy);
        me->try_once(hints_trial());
        created = new bw_hints{me->engine.request_hints(read_request(request))};
    });
}

bw_status bw_hints_wait(bw_hints *hints) {
    return guarded([&] { wait_for(hints, true); });
}

bw_status bw_hints_poll(bw_hints *hints) {
    return guarded([&] { return wait_for(hints, false) ? BW_OK : BW_AGAIN; });
}

void bw_hints_destroy(bw_hints *hints) {
    destroy_at_home(hints, &bw_hints::home);
}

const bw_cu_hint *bw_hints_cu(const bw_hints *hints, int x, int y, int side) {
    return hints ? reinterpret_cast<const bw_cu_hint *>(hints->hints->cu(x, y, side)) : nullptr;
}

const bw_pu_hint *bw_hints_pus(const bw_hints *hints, const bw_cu_hint *cu, int list,
                               int reference) {
    if (!hints || !cu)
        return nullptr;
    return reinterpret_cast<const bw_pu_hint *>(
        hints->hints->pus(whole_record(cu), list, reference));
}

const int8_t *bw_hints_evidence(const bw_hints *hints, const bw_cu_hint *cu, size_t *count) {
    if (!hints || !cu || !count)
        return nullptr;
    *count = me::kEvidence;
    return whole_record(cu).evidence;
}
