/* Decodes the JPEG files named on the command line as one batch, and prints each one's mean colour.
 * A file that fails has a status of its own, and does not stop the others. */
#include <blockwarp/blockwarp.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_FILES = 256 };

/* Empty if it cannot be read. */
static bw_jpeg_file read_file(const char *path) {
    bw_jpeg_file file = {0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return file;
    const long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : 0;
    void *data = size > 0 && fseek(stream, 0, SEEK_SET) == 0 ? malloc(size) : NULL;
    if (data)
        file = (bw_jpeg_file){data, fread(data, 1, size, stream)};
    fclose(stream);
    return file;
}

/* For the GPU's memory, use cudaMalloc() and set `memory` to BW_MEMORY_CUDA. */
static bw_image make_image(const bw_jpeg_info *info) {
    const size_t row_bytes = (size_t)3 * info->width;
    return (bw_image){.size = sizeof(bw_image),
                      .width = info->width,
                      .height = info->height,
                      .format = BW_FORMAT_RGB,
                      .planes = {malloc(row_bytes * info->height)},
                      .strides = {(ptrdiff_t)row_bytes}};
}

static double mean(const bw_image *image, int channel) {
    const uint8_t *pixels = image->planes[0];
    const size_t count = (size_t)image->width * image->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pixels[3 * i + channel];
    return sum / (double)count;
}

int main(int argc, char **argv) {
    static const char *names[MOST_FILES];
    static bw_jpeg_file files[MOST_FILES];
    static bw_image images[MOST_FILES];
    static bw_jpeg_result results[MOST_FILES];
    if (argc < 2 || argc - 1 > MOST_FILES) {
        printf("usage: %s FILE... (%d at most)\n", argv[0], MOST_FILES);
        return 2;
    }

    bw_jpeg *jpeg = NULL;
    bw_status status = bw_jpeg_create("orient=1", NULL, &jpeg);
    size_t count = 0;
    for (int i = 1; i < argc && status == BW_OK; i++) {
        const bw_jpeg_file file = read_file(argv[i]);
        bw_jpeg_info info = {.size = sizeof info};
        if (bw_jpeg_probe(jpeg, file, &info) != BW_OK) {
            printf("%s: %s\n", argv[i], file.data ? bw_error_message() : "cannot be read");
            free((void *)file.data);
            continue;
        }
        names[count] = argv[i];
        files[count] = file;
        images[count] = make_image(&info);
        results[count++].size = sizeof *results;
    }

    if (status == BW_OK)
        status = bw_jpeg_decode_batch(jpeg, count, files, images, results);
    if (status != BW_OK)
        printf("error: %s\n", bw_error_message());
    for (size_t i = 0; i < count; i++) {
        const bw_image *image = &images[i];
        if (status == BW_OK && *results[i].message) /* The error, or the damage. */
            printf("%s: %s\n", names[i], results[i].message);
        if (status == BW_OK && results[i].status == BW_OK)
            printf("%s: %dx%d, mean colour %.1f %.1f %.1f\n", names[i], image->width, image->height,
                   mean(image, 0), mean(image, 1), mean(image, 2));
        free(image->planes[0]);
        free((void *)files[i].data);
    }
    bw_jpeg_destroy(jpeg);
    return status != BW_OK;
}
