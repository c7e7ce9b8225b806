/* Paints a stream of frames in place, in a ring of pinned memory, with four in flight. */
#include <blockwarp/blockwarp.h>

#include <stdio.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 180, ROW = 3 * WIDTH, BYTES = ROW * HEIGHT, RING = 4, FRAMES = 10 };
enum { SPECK = 50 * ROW + 3 * 100 };

static bw_status paint_frames(bw_oilpaint *paint, uint8_t (*ring)[BYTES]) {
    bw_status status = BW_OK;
    for (int sent = 0, received = 0; status >= 0 && status != BW_END; sent++) {
        uint8_t *pixels = ring[sent % RING];
        const bw_image image = {.size = sizeof image,
                                .width = WIDTH,
                                .height = HEIGHT,
                                .format = BW_FORMAT_RGB,
                                .memory = BW_MEMORY_PINNED,
                                .planes = {pixels},
                                .strides = {ROW}};
        memset(pixels, 10 * sent, BYTES); /* Gray, with a white speck for the brush to wipe out. */
        memset(pixels + SPECK, 255, 3);
        const bw_image *frame = sent < FRAMES ? &image : NULL;
        status = bw_oilpaint_send(paint, frame, frame);

        /* This waits only if all four are in flight, so the next one in the ring is then free. */
        while (status >= 0 && (status = bw_oilpaint_receive(paint)) == BW_OK) {
            const uint8_t *speck = ring[received % RING] + SPECK;
            printf("frame %d: the speck is now (%d, %d, %d)\n", received++, speck[0], speck[1],
                   speck[2]);
        }
    }
    return status;
}

int main(void) {
    bw_oilpaint *paint = NULL;
    bw_buffer *ring = NULL;
    bw_status status = bw_oilpaint_create("radius=3:async_depth=4", NULL, &paint);
    if (status >= 0)
        status = bw_buffer_create(bw_oilpaint_device(paint), (size_t)RING * BYTES, &ring);
    if (status >= 0)
        status = paint_frames(paint, bw_buffer_data(ring));
    if (status < 0)
        printf("error: %s\n", bw_error_message());
    bw_oilpaint_destroy(paint);
    bw_buffer_destroy(ring);
    return status < 0;
}
