/* Streams five frames of a sliding pattern through the C API, and prints how each moved. */
#include <blockwarp/blockwarp.h>

#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 192, FRAMES = 5 };

static void print_log(void *opaque, bw_log_level level, const char *message) {
    (void)opaque;
    if (level <= BW_LOG_INFO)
        printf("blockwarp: %s\n", message);
}

/* Random squares, which move 3 pixels to the right each frame. */
static void paint(uint8_t pixels[HEIGHT][WIDTH], int frame) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const uint32_t square = (uint32_t)((x - 3 * frame + 100) / 5 + y / 5 * 1009);
            pixels[y][x] = (uint8_t)(square * square * 2654435761U >> 24);
        }
    }
}

/* Receives the fields that are ready. Ends with BW_AGAIN, BW_END or an error. */
static bw_status print_fields(bw_me *me) {
    for (;;) {
        const bw_field *field = NULL;
        const bw_status status = bw_me_receive(me, &field);
        if (status != BW_OK)
            return status;
        if (field->block_count > 0) { /* The first frame has no reference. */
            const bw_block *block = &field->blocks[field->block_count / 2];
            printf("frame %d: %zu blocks, the middle one from (%.2f, %.2f)\n", (int)field->frame,
                   field->block_count, block->mv.x / 4.0, block->mv.y / 4.0);
        }
        bw_field_release(field);
    }
}

int main(void) {
    static uint8_t pixels[HEIGHT][WIDTH];
    const bw_image image = {.size = sizeof image,
                            .width = WIDTH,
                            .height = HEIGHT,
                            .format = BW_FORMAT_GRAY,
                            .planes = {pixels},
                            .strides = {WIDTH}};
    const bw_host host = {.size = sizeof host, .log = print_log};

    bw_me *me = NULL;
    bw_status status = bw_me_create("range=16", &host, &me);
    for (int frame = 0; frame <= FRAMES && status >= 0; frame++) {
        paint(pixels, frame);
        status = bw_me_send(me, frame < FRAMES ? &image : NULL, frame / 25.0);
        if (status >= 0)
            status = print_fields(me);
    }
    if (status < 0)
        printf("error: %s\n", bw_error_message());
    bw_me_destroy(me);
    return status < 0;
}
