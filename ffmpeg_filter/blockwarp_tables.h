/*
 * The library's filters and options. `./dev tables` writes this file: do not edit it.
 *
 * SPDX-License-Identifier: MIT
 */

#ifndef BLOCKWARP_TABLES_H
#define BLOCKWARP_TABLES_H

#include "blockwarp_av.h"

#define BLOCKWARP_FILTERS(FILTER) \
    FILTER(gpu_oilpaint, "Make an oil painting on the GPU or the CPU.", AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL) \
    FILTER(gpu_denoise, "Remove noise along the motion, on the GPU or the CPU.", AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL) \
    FILTER(gpu_interpolate, "Change the frame rate along the motion, on the GPU or the CPU.", 0) \
    FILTER(gpu_stabilize, "Remove the camera's shake, on the GPU or the CPU.", AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL)

static const AVOption gpu_me_options[] = {
    BLOCKWARP_OPTION(0, "search", "how vectors are found (default pyramid)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("search", "pyramid", "coarse to fine", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("search", "full", "every whole-pixel vector in range", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(1, "range", "longest vector component in pixels; 256 for pyramid and 32 for full (from 1 to 512)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(2, "block", "the blocks that get a vector (default tree)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("block", "tree", "the best HEVC partition of each 64x64 CTU", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("block", "4", "a grid of 4x4", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("block", "8", "a grid of 8x8", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("block", "16", "a grid of 16x16", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("block", "32", "a grid of 32x32", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("block", "64", "a grid of 64x64", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(3, "subpel", "steps per pixel (default 4)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("subpel", "4", "quarter pixels", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("subpel", "2", "half pixels", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("subpel", "1", "whole pixels", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(4, "goal", "what makes a vector the best (default motion)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("goal", "motion", "it follows what really moved", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("goal", "coding", "it has the least distortion + lambda * bits", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(5, "metric", "the distortion that is reported, and that goal=coding minimises (default sad)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("metric", "sad", "sum of absolute differences", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("metric", "ssd", "sum of squared differences", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("metric", "satd", "halved sum of 4x4 Hadamard transforms", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(6, "qp", "sets lambda as an HEVC encoder would (from 0 to 51) (default 27)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(7, "rate_weight", "lambda itself, in place of qp; 0 with goal=coding is pure block matching (from 0 to 10000)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(8, "dir", "which neighbours are references (default prev)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("dir", "prev", "earlier frames", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("dir", "next", "later frames", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("dir", "both", "earlier and later frames", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(9, "refs", "references in each direction (from 1 to 4) (default 1)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(10, "dump", "write the vectors to a .csv, .jsonl, .npy or .flo file", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(11, "dump_pus", "the blocks that a field and its .csv or .jsonl list (default chosen)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("dump_pus", "chosen", "the chosen partition", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("dump_pus", "all", "every PU of the tree", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(12, "draw", "overlays, joined by + (default none)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("draw", "none", "no overlay", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("draw", "arrows", "the vectors", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("draw", "blocks", "the partition", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("draw", "flow", "direction and speed on a colour wheel", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("draw", "cost", "a heat map of the cost", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("draw", "confidence", "a heat map of how far the vectors can be trusted", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(13, "show", "the picture under the overlay (default source)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("show", "source", "the frame itself", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("show", "prediction", "the references, moved by the vectors", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("show", "residual", "the frame less its prediction", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(14, "method", "search as mestimate does: 16x16, range 7, both directions, whole pixels, pure SAD", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "esa", "the same as search=full", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "tss", "the same as search=pyramid", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "tdls", "the same as search=pyramid", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "ntss", "the same as search=pyramid", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "fss", "the same as search=pyramid", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "ds", "the same as search=pyramid", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "hexbs", "the same as search=pyramid", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "epzs", "the same as search=pyramid", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("method", "umh", "the same as search=pyramid", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(15, "mb_size", "mestimate's name for block", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(16, "search_param", "mestimate's name for range", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(17, "cut_threshold", "the cut_score from which scene_cut is set (from 0 to 1) (default 0.5)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(18, "dense", "a vector for each pixel, with goal=motion and block=tree (default auto)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("dense", "auto", "in .flo, .npy and draw=flow", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("dense", "0", "never: those give the blocks' vectors", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("dense", "1", "in a field's flow too", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(19, "backend", "where to run; the results are the same everywhere (default auto)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "auto", "CUDA, else an OpenCL GPU, else the CPU; the log says which", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cuda", "an NVIDIA GPU", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "opencl", "any OpenCL device; not for JPEG", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cpu", "vector instructions on threads", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "reference", "the slow scalar code that specifies the results", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(20, "device", "index of the device within the back end (from 0 to 255) (default 0)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(21, "async_depth", "frames in flight; 0 is 4, or for a search on CUDA as many as fill the GPU (from 0 to 16) (default 0)", NULL, BLOCKWARP_FILTERING),
    { NULL }
};
_Static_assert(22 <= BLOCKWARP_MAX_OPTIONS, "no room for the values");

static const AVOption gpu_jpeg_options[] = {
    BLOCKWARP_OPTION(0, "schedule", "who does what; the pixels are the same (default auto)", NULL, BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("schedule", "auto", "whichever the performance model predicts to be fastest", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("schedule", "cpu", "everything on the CPU, by libjpeg-turbo", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("schedule", "gpu", "everything on the GPU, Huffman codes included", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("schedule", "sequential", "entropy decoding on the CPU, then the rest on the GPU", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("schedule", "overlapped", "as sequential, with rows split so that CPU and GPU finish together", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("schedule", "pipelined", "the GPU takes each chunk of rows while the CPU decodes the next", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("schedule", "combined", "pipelined, with the last rows on the CPU", BLOCKWARP_DECODING),
    BLOCKWARP_OPTION(1, "output", "the kind of pixels to give", "native", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("output", "rgb", "RGB, whatever the file holds", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("output", "gray", "luma alone", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("output", "native", "the file's own planes where a format fits them, otherwise RGB", BLOCKWARP_DECODING),
    BLOCKWARP_SWITCH(2, "orient", "export EXIF orientation as a display matrix", BLOCKWARP_DECODING),
    BLOCKWARP_OPTION(3, "max_memory", "most MB of working memory, on the host and the GPU together (from 1 to 1048576) (default 4096)", NULL, BLOCKWARP_DECODING),
    BLOCKWARP_OPTION(4, "profile_file", "where this machine's performance model is stored; 'none' for the built-in one", NULL, BLOCKWARP_DECODING),
    BLOCKWARP_OPTION(5, "backend", "where to run; the results are the same everywhere (default auto)", NULL, BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("backend", "auto", "CUDA, else an OpenCL GPU, else the CPU; the log says which", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("backend", "cuda", "an NVIDIA GPU", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("backend", "opencl", "any OpenCL device; not for JPEG", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("backend", "cpu", "vector instructions on threads", BLOCKWARP_DECODING),
        BLOCKWARP_VALUE("backend", "reference", "the slow scalar code that specifies the results", BLOCKWARP_DECODING),
    BLOCKWARP_OPTION(6, "device", "index of the device within the back end (from 0 to 255) (default 0)", NULL, BLOCKWARP_DECODING),
    BLOCKWARP_OPTION(7, "async_depth", "frames in flight; 0 is 4, or for a search on CUDA as many as fill the GPU (from 0 to 16) (default 0)", NULL, BLOCKWARP_DECODING),
    { NULL }
};
_Static_assert(8 <= BLOCKWARP_MAX_OPTIONS, "no room for the values");

static const AVOption gpu_oilpaint_options[] = {
    BLOCKWARP_OPTION(0, "radius", "size of the brush: a square of side 2 * radius + 1 (from 1 to 64) (default 5)", NULL, BLOCKWARP_RUNTIME),
    BLOCKWARP_OPTION(1, "levels", "intensity bins; fewer give softer, blurred strokes (from 2 to 256) (default 20)", NULL, BLOCKWARP_RUNTIME),
    BLOCKWARP_OPTION(2, "softness", "blends in nearly-fullest bins, which calms flicker in video (from 0 to 1) (default 0)", NULL, BLOCKWARP_RUNTIME),
    BLOCKWARP_OPTION(3, "backend", "where to run; the results are the same everywhere (default auto)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "auto", "CUDA, else an OpenCL GPU, else the CPU; the log says which", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cuda", "an NVIDIA GPU", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "opencl", "any OpenCL device; not for JPEG", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cpu", "vector instructions on threads", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "reference", "the slow scalar code that specifies the results", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(4, "device", "index of the device within the back end (from 0 to 255) (default 0)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(5, "async_depth", "frames in flight; 0 is 4, or for a search on CUDA as many as fill the GPU (from 0 to 16) (default 0)", NULL, BLOCKWARP_FILTERING),
    { NULL }
};
_Static_assert(6 <= BLOCKWARP_MAX_OPTIONS, "no room for the values");

static const AVOption gpu_denoise_options[] = {
    BLOCKWARP_OPTION(0, "sigma", "the noise's deviation in 8-bit steps (from 0 to 50) (default auto)", NULL, BLOCKWARP_RUNTIME),
        BLOCKWARP_VALUE("sigma", "auto", "measure it for each plane, by brightness and by coarseness", BLOCKWARP_RUNTIME),
    BLOCKWARP_OPTION(1, "strength", "scales what is removed; 0 changes nothing (from 0 to 4) (default 1)", NULL, BLOCKWARP_RUNTIME),
    BLOCKWARP_OPTION(2, "chroma", "scales it once more for chroma (from 0 to 4) (default 1)", NULL, BLOCKWARP_RUNTIME),
    BLOCKWARP_OPTION(3, "radius", "frames used on each side (from 0 to 8) (default 3)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(4, "preset", "quality against speed (default good)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("preset", "good", "the cleanest picture", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("preset", "fast", "for live use and for the CPU", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(5, "backend", "where to run; the results are the same everywhere (default auto)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "auto", "CUDA, else an OpenCL GPU, else the CPU; the log says which", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cuda", "an NVIDIA GPU", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "opencl", "any OpenCL device; not for JPEG", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cpu", "vector instructions on threads", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "reference", "the slow scalar code that specifies the results", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(6, "device", "index of the device within the back end (from 0 to 255) (default 0)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(7, "async_depth", "frames in flight; 0 is 4, or for a search on CUDA as many as fill the GPU (from 0 to 16) (default 0)", NULL, BLOCKWARP_FILTERING),
    { NULL }
};
_Static_assert(8 <= BLOCKWARP_MAX_OPTIONS, "no room for the values");

static const AVOption gpu_interpolate_options[] = {
    BLOCKWARP_OPTION(0, "fps", "the output's frame rate (from 0.001 to 100000) (default 60)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(1, "mi_mode", "how a new frame is made (default mci)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("mi_mode", "mci", "along the motion", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("mi_mode", "blend", "as a mix of two frames", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("mi_mode", "dup", "as a copy of the nearer frame", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(2, "mc_mode", "minterpolate's; it changes nothing", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("mc_mode", "obmc", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("mc_mode", "aobmc", "accepted", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(3, "me_mode", "minterpolate's; it changes nothing", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me_mode", "bidir", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me_mode", "bilat", "accepted", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(4, "me", "minterpolate's; it changes nothing", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "esa", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "tss", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "tdls", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "ntss", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "fss", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "ds", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "hexbs", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "epzs", "accepted", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("me", "umh", "accepted", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(5, "mb_size", "minterpolate's; it changes nothing (from 4 to 16)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(6, "search_param", "minterpolate's; it changes nothing (from 4 to 65536)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(7, "vsbmc", "minterpolate's; it changes nothing (from 0 to 1)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(8, "scd", "whether to look for scene cuts (default fdiff)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("scd", "fdiff", "repeat the nearer frame across a cut", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("scd", "none", "interpolate across it", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(9, "scd_threshold", "a higher one finds fewer cuts (from 0 to 100) (default 10)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(10, "repeats", "what a repeated frame means (default keep)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("repeats", "keep", "that the picture stands still", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("repeats", "skip", "a missing frame, for up to three in a row", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(11, "backend", "where to run; the results are the same everywhere (default auto)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "auto", "CUDA, else an OpenCL GPU, else the CPU; the log says which", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cuda", "an NVIDIA GPU", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "opencl", "any OpenCL device; not for JPEG", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cpu", "vector instructions on threads", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "reference", "the slow scalar code that specifies the results", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(12, "device", "index of the device within the back end (from 0 to 255) (default 0)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(13, "async_depth", "frames in flight; 0 is 4, or for a search on CUDA as many as fill the GPU (from 0 to 16) (default 0)", NULL, BLOCKWARP_FILTERING),
    { NULL }
};
_Static_assert(14 <= BLOCKWARP_MAX_OPTIONS, "no room for the values");

static const AVOption gpu_stabilize_options[] = {
    BLOCKWARP_OPTION(0, "smoothing", "frames on each side over which the camera's path is smoothed (from 1 to 120) (default 15)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(1, "keep", "the share of the width and height that is kept, and scaled to full size (from 0.5 to 1) (default 0.9)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(2, "backend", "where to run; the results are the same everywhere (default auto)", NULL, BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "auto", "CUDA, else an OpenCL GPU, else the CPU; the log says which", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cuda", "an NVIDIA GPU", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "opencl", "any OpenCL device; not for JPEG", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "cpu", "vector instructions on threads", BLOCKWARP_FILTERING),
        BLOCKWARP_VALUE("backend", "reference", "the slow scalar code that specifies the results", BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(3, "device", "index of the device within the back end (from 0 to 255) (default 0)", NULL, BLOCKWARP_FILTERING),
    BLOCKWARP_OPTION(4, "async_depth", "frames in flight; 0 is 4, or for a search on CUDA as many as fill the GPU (from 0 to 16) (default 0)", NULL, BLOCKWARP_FILTERING),
    { NULL }
};
_Static_assert(5 <= BLOCKWARP_MAX_OPTIONS, "no room for the values");

#endif /* BLOCKWARP_TABLES_H */
