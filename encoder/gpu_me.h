// SPDX-License-Identifier: GPL-2.0-or-later
// The part of the graft that x265's own sources include. Like them, it is C++98.
#ifndef X265_GPU_ME_H
#define X265_GPU_ME_H

#include "common.h"

struct bw_hints;
struct bw_cu_hint;

namespace X265_NS {

class CUData;
class Frame;
class PicYuv;
struct CUGeom;
struct Lowres;

// Sets one of the gpu-me parameters. Returns false for an invalid value.
bool gpu_me_parse(x265_param &param, const char *name, const char *value);
// Null if the parameters are in their ranges.
const char *gpu_me_fault(const x265_param &param);
const char *gpu_me_mode_name(int mode);
// Appends those that are not at their defaults, as snprintf() would.
int gpu_me_describe(const x265_param &param, char *text, size_t size);

// What the graft adds to the picture that a FrameEncoder is coding.
struct FrameHints {
    FrameHints()
        : handle(NULL), prunes(false), typical_cost(0), unfiltered(NULL), is_filtered(false) {}
    ~FrameHints();

    // Null if there are none, which leaves the search to x265.
    const bw_cu_hint *of_cu(const CUData &ctu, const CUGeom &geometry) const;

    // What PSNR and SSIM are measured against.
    PicYuv *source_of(PicYuv *coded) const { return is_filtered ? unfiltered : coded; }

    bw_hints *handle;
    bool prunes;
    uint32_t typical_cost; // Of 8x8 pixels: the mean of the hints' costs.
    PicYuv *unfiltered;    // Kept only if PSNR or SSIM is measured.
    bool is_filtered;      // Whether that holds this picture.
};

// An encoder's use of blockwarp. After any failure it warns once and leaves all work to x265.
class GpuMe {
public:
    GpuMe() : parts_(NULL) {}
    ~GpuMe();

    // Lowers the parameters to what the settings allow. False if the encoder must not start.
    bool open(x265_param &param);

    // On the API's thread, as a picture enters the lookahead and as it leaves for a frame thread.
    void receive(const Frame &frame);
    void dispatch(const Frame &frame);

    // On the lookahead's threads. The frames are as in estimateFrameCost(), whose tables and sums
    // it fills. False leaves that to x265.
    bool looks_ahead() const;
    bool estimate_cost(Lowres *const *frames, int p0, int p1, int b);

    // On the frame's thread: before it reads its references' sources; once its lists, weights and
    // QP are settled; and before it codes a row.
    void await_references(const Frame &frame);
    void request(Frame &frame, FrameHints &hints);
    void await(const Frame &frame, FrameHints &hints);

    void print_summary() const;

private:
    struct Parts;
    Parts *parts_;
};

} // namespace X265_NS

#endif
