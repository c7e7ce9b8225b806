// SPDX-License-Identifier: GPL-2.0-or-later
// What x265's own sources see of the graft. They are C++98, and so is this header.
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

// The parameters. The first returns false for a value that is not allowed.
bool gpu_me_parse(x265_param &param, const char *name, const char *value);
const char *gpu_me_mode_name(int mode);

// The hints for the picture that a FrameEncoder has in hand.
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

    // Lowers param.gpuMe to what can be done. False if the encoder must not start.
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

// Which trials the analysis of one CU makes; all of them unless the mode is prune. It lives on that
// analysis's stack, and reads from it what has been found so far.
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

    // If not, these leave `mode` as one that loses.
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
