// SPDX-License-Identifier: GPL-2.0-or-later
// The part of the graft that x265's own sources include. Like them, it is C++98.
#ifndef X265_GPU_ME_H
#define X265_GPU_ME_H

#include "common.h"

struct bw_hints;
struct bw_cu_hint;

namespace X265_NS {

class Analysis;
class CUData;
class Frame;
struct CUGeom;
struct Mode;

// gpu_me_parse() sets one of the gpu-me parameters, and returns false for an invalid value.
bool gpu_me_parse(x265_param &param, const char *name, const char *value);
const char *gpu_me_mode_name(int mode);

// The hints for the picture that a FrameEncoder is coding.
struct FrameHints {
    FrameHints() : handle(NULL), prunes(false) {}
    ~FrameHints() { clear(); }
    void clear();

    // Null if there are none, which leaves the search to x265.
    const bw_cu_hint *of_cu(const CUData &ctu, const CUGeom &geometry) const;

    bw_hints *handle;
    bool prunes;
};

// An encoder's engine, and its pictures on the device. After any failure it warns once and gives no
// more hints.
class GpuMe {
public:
    GpuMe() : session_(NULL) {}
    ~GpuMe();

    // Lowers param.gpuMe to a mode that the settings allow. False if the encoder must not start.
    bool open(x265_param &param);

    // On the API's thread, in coding order.
    void upload(const Frame &frame);

    // On the frame's thread, once its lists, weights and QP are settled.
    void request(const Frame &frame, FrameHints &hints);
    void await(FrameHints &hints);

    void print_summary() const;

private:
    class Session;
    Session *session_;
};

// Says which trials x265's analysis of one CU should make: all, unless the mode is prune. It is a
// local variable of that analysis, and reads the best mode so far from it.
class CuTrials {
public:
    CuTrials(Analysis &analysis, const CUData &ctu, const CUGeom &geometry);
    ~CuTrials();

    // In the order in which x265 asks.
    bool whole();
    bool split();
    bool beyond_merge();
    bool intra();
    bool intra_quarters();

    // When these return false, they give `mode` a cost that cannot win.
    bool inter(Mode &mode, int part_size);
    bool both_lists(Mode &mode);

private:
    bool is_worth(int trial);
    const Mode *best() const;
    int findings() const;

    Analysis &analysis_;
    const CUGeom &geometry_;
    const bw_cu_hint *hint_;
    bool tries_split_;
    bool needs_inter_;
};

} // namespace X265_NS

#endif
