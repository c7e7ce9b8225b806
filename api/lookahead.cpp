// The C API of an encoder's lookahead.
#include "me_core/lookahead/lookahead.hpp"

#include "api/boundary.hpp"
#include "api/motion.hpp"

#include <blockwarp/lookahead.h>

using namespace bw;
using namespace bw::api;

struct bw_lookahead {
    me::Lookahead lookahead;
    HomeProcess home;
    std::mutex turn;
};

struct bw_costs {
    std::unique_ptr<me::LookaheadCosts> costs;
    HomeProcess home;
};

static_assert(BW_MAX_LOOKAHEAD_REACH == me::kMaxLookaheadReach &&
              BW_LOOKAHEAD_BLOCK_SIZE == 2 * me::kTileSize);
static_assert(sizeof(bw_block_cost) == sizeof(me::BlockCost) &&
              offsetof(bw_block_cost, cost) == offsetof(me::BlockCost, cost));

bw_status bw_lookahead_create(bw_me *me, int reach, int weighted, bw_lookahead **lookahead) {
    return in_turn(me, "me", [&] {
        bw_lookahead *&created = result(lookahead, "lookahead");
        within(reach, 1, BW_MAX_LOOKAHEAD_REACH, "reach");
        if (me->engine.settings().goal != me::Goal::coding)
            fail(BW_ERROR_ARGUMENT, "a lookahead needs an engine with goal=coding");
        me->try_once(lookahead_trial());
        created = new bw_lookahead{{me->engine.pool(), reach, weighted != 0}};
    });
}

void bw_lookahead_destroy(bw_lookahead *lookahead) {
    destroy_at_home(lookahead, &bw_lookahead::home);
}

bw_status bw_lookahead_add(bw_lookahead *lookahead, const bw_picture *picture, bw_costs **costs) {
    return guarded([&] {
        bw_costs *&created = result(costs, "costs");
        required(lookahead, "lookahead").home.require("lookahead");
        const std::scoped_lock lock(lookahead->turn);
        created = new bw_costs{lookahead->lookahead.add(required(picture, "picture").picture)};
    });
}

bw_status bw_costs_wait(bw_costs *costs) {
    return guarded([&] {
        required(costs, "costs").home.require("lookahead");
        costs->costs->wait(true);
    });
}

bw_status bw_costs_poll(bw_costs *costs) {
    return guarded([&] {
        required(costs, "costs").home.require("lookahead");
        return costs->costs->wait(false) ? BW_OK : BW_AGAIN;
    });
}

void bw_costs_destroy(bw_costs *costs) {
    destroy_at_home(costs, &bw_costs::home);
}

const bw_block_cost *bw_costs_backward(const bw_costs *costs, int distance) {
    return costs ? reinterpret_cast<const bw_block_cost *>(costs->costs->search(distance, false))
                 : nullptr;
}

const bw_block_cost *bw_costs_forward(const bw_costs *costs, int distance) {
    return costs ? reinterpret_cast<const bw_block_cost *>(costs->costs->search(distance, true))
                 : nullptr;
}

const uint32_t *bw_costs_between(const bw_costs *costs, int first, int middle) {
    return costs ? costs->costs->between(first, middle) : nullptr;
}
