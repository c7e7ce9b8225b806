/* Runs the filter that is named, or oil paint, over a short clip. usage: filter [NAME [OPTIONS]] */
#include <blockwarp/blockwarp.h>

#include <stdio.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 180, FRAMES = 5 };

static bw_status filter_frames(bw_filter *filter) {
    static uint8_t pixels[HEIGHT][WIDTH];
    const bw_image image = {.size = sizeof image,
                            .width = WIDTH,
                            .height = HEIGHT,
                            .format = BW_FORMAT_GRAY,
                            .planes = {pixels},
                            .strides = {WIDTH}};
    bw_status status = BW_OK;
    for (int sent = 0; status >= 0 && status != BW_END; sent++) {
        const bw_frame frame = {
            .size = sizeof frame, .image = &image, .pts = sent, .time_base = {1, 25}};
        memset(pixels, 10 * sent * sent, sizeof pixels);
        status = bw_filter_send(filter, sent < FRAMES ? &frame : NULL);

        const bw_frame *result = NULL;
        while (status >= 0 && (status = bw_filter_receive(filter, &result)) == BW_OK) {
            printf("at %.2f s: gray %d\n",
                   (double)result->pts * result->time_base.num / result->time_base.den,
                   *(const uint8_t *)result->image->planes[0]);
            bw_frame_release(result);
        }
    }
    return status;
}

int main(int argc, char **argv) {
    bw_filter *filter = NULL;
    bw_status status =
        bw_filter_create(argc > 1 ? argv[1] : "oilpaint", argc > 2 ? argv[2] : "", NULL, &filter);
    if (status >= 0)
        status = filter_frames(filter);
    if (status < 0)
        printf("error: %s\n", bw_error_message());
    bw_filter_destroy(filter);
    return status < 0;
}
