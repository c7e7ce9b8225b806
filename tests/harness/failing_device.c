/* Preloaded into a program: the call that BLOCKWARP_FAIL_IN names fails the third time that it is
 * made, as it would if the GPU were lost. */
#include <blockwarp/blockwarp.h>

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static int fails(const char *function) {
    static atomic_int calls;
    const char *chosen = getenv("BLOCKWARP_FAIL_IN");
    return chosen && strcmp(chosen, function) == 0 && ++calls == 3;
}

#define FAIL_OR_FORWARD(function, ...)                                                             \
    __typeof__(function) *real = NULL;                                                             \
    *(void **)&real = dlsym(RTLD_NEXT, #function);                                                 \
    return fails(#function) ? BW_ERROR_DEVICE : real(__VA_ARGS__)

bw_status bw_me_prepare(bw_me *me, const bw_image *image, bw_picture **picture) {
    FAIL_OR_FORWARD(bw_me_prepare, me, image, picture);
}

bw_status bw_me_request_hints(bw_me *me, const bw_hint_request *request, bw_hints **hints) {
    FAIL_OR_FORWARD(bw_me_request_hints, me, request, hints);
}

bw_status bw_hints_wait(bw_hints *hints) {
    FAIL_OR_FORWARD(bw_hints_wait, hints);
}

bw_status bw_lookahead_add(bw_lookahead *lookahead, const bw_picture *picture, bw_costs **costs) {
    FAIL_OR_FORWARD(bw_lookahead_add, lookahead, picture, costs);
}

bw_status bw_costs_wait(bw_costs *costs) {
    FAIL_OR_FORWARD(bw_costs_wait, costs);
}

bw_status bw_me_keep_source(bw_me *me, const bw_image *image, bw_source **source) {
    FAIL_OR_FORWARD(bw_me_keep_source, me, image, source);
}

bw_status bw_me_prefilter(bw_me *me, const bw_prefilter *prefilter, const bw_image *target) {
    FAIL_OR_FORWARD(bw_me_prefilter, me, prefilter, target);
}

bw_status bw_me_send(bw_me *me, const bw_image *image, double time) {
    FAIL_OR_FORWARD(bw_me_send, me, image, time);
}

bw_status bw_me_receive(bw_me *me, const bw_field **field) {
    FAIL_OR_FORWARD(bw_me_receive, me, field);
}

bw_status bw_filter_send(bw_filter *filter, const bw_frame *frame) {
    FAIL_OR_FORWARD(bw_filter_send, filter, frame);
}

bw_status bw_filter_receive(bw_filter *filter, const bw_frame **result) {
    FAIL_OR_FORWARD(bw_filter_receive, filter, result);
}

const char *bw_error_message(void) {
    return "the GPU fell off the bus";
}
