/* Oil paint: each pixel becomes the mean colour of the fullest intensity bin around it.
 * This engine paints in place, or into your own picture. filter.h runs it like any other filter. */
#ifndef BLOCKWARP_OILPAINT_H
#define BLOCKWARP_OILPAINT_H

#include <blockwarp/core.h>
#include <blockwarp/image.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any thread may use an engine; calls on one engine take turns. */
typedef struct bw_oilpaint bw_oilpaint;

/* `options` and `host` may be NULL. Blocks while the device starts. */
BW_API bw_status bw_oilpaint_create(const char *options, const bw_host *host, bw_oilpaint **paint);

/* Blocks until work in flight has ended. Targets not yet received may be left unfinished. */
BW_API void bw_oilpaint_destroy(bw_oilpaint *paint);

BW_API const bw_device *bw_oilpaint_device(const bw_oilpaint *paint);

/* Changes any of `radius`, `levels` and `softness`, as in "radius=8:softness=0.5", for the
 * pictures that are given from now on. After an error nothing has changed. */
BW_API bw_status bw_oilpaint_adjust(bw_oilpaint *paint, const char *options);

/* Paints `source` into `target`, and copies its alpha. They have one size, format and depth, but
 * each may live in any kind of memory. They may be the same picture, and otherwise do not overlap.
 * The source's `alpha` and `field_order` say how to paint, and the target's are not used.
 * After BW_ERROR_INTERRUPTED the target may be partly painted, and the engine can be used again.
 * Blocks until done; with both in CUDA memory, only while `async_depth` such calls are unfinished.
 */
BW_API bw_status bw_oilpaint_paint(bw_oilpaint *paint, const bw_image *source,
                                   const bw_image *target);

/* Streams ----------------------------------------------------------------------------------------
 * The same with several frames in flight, as core.h describes. Size and format may change between
 * frames. A frame that is refused leaves the stream as it was. */

/* Takes the next frame. The library keeps the pointers to the target's planes: leave those alone
 * until the frame has been received. On a GPU it only queues work; the CPU back ends do the work
 * here. NULL for both images ends the stream; for only one, it is BW_ERROR_ARGUMENT. */
BW_API bw_status bw_oilpaint_send(bw_oilpaint *paint, const bw_image *source,
                                  const bw_image *target);

/* BW_OK says that the target of the oldest frame is finished. */
BW_API bw_status bw_oilpaint_receive(bw_oilpaint *paint);

#ifdef __cplusplus
}
#endif

#endif
