// SPDX-License-Identifier: GPL-2.0-or-later
// What x265's analysis includes of the pruning. Like it, this is C++98.
#ifndef X265_GPU_ME_TRIALS_H
#define X265_GPU_ME_TRIALS_H

#include "gpu_me_policy.h"

namespace X265_NS {

class Analysis;
class CUData;
struct CUGeom;
struct Mode;

// Says which trials x265's analysis of one CU should make. It is a local variable of that analysis,
// and reads what has been found so far from it. Unless the mode is prune it changes nothing.
//
// A parameter `usual` is what x265's own rule says. Under prune the policy hears it, and decides.
class CuTrials {
public:
    CuTrials(Analysis &analysis, const CUData &ctu, const CUGeom &geometry, int qp);
    ~CuTrials();

    bool prunes() const { return prunes_; }

    // In the order in which x265 asks.
    bool whole(bool usual = true);
    bool merge_residual(const Mode &skip);
    bool split(bool usual = true);
    bool beyond_merge(bool usual);
    bool code_inter(const Mode &candidate);
    bool code_both_lists();
    bool intra();
    bool code_intra();
    bool intra_quarters();

    // When these return false, they give `candidate` a cost that cannot win.
    bool inter(Mode &candidate, int part_size);
    bool both_lists(Mode &candidate);

private:
    void note_surroundings(const CUData &ctu, int qp);
    void note_parent();
    void note_progress();
    void note_candidate(const Mode &candidate);
    bool is_worth(Trial trial);

    const Mode *best() const;
    const Mode &mode(int number) const;
    bool has_tried(Trial trial) const { return (tried_ >> trial & 1) != 0; }
    // Both take a cost to its logarithm in bits.
    int rd_level(int64_t cost) const;
    int satd_level(int64_t cost) const;

    Analysis &analysis_;
    const CUGeom &geometry_;
    bool prunes_, codes_every_mode_;
    int least_score_;
    int log2_tiles_;
    float bits_per_rd_cost_, bits_per_satd_;
    int tried_;    // A bit for each Trial that was made.
    Trial latest_; // The last one, until its result has been noted.
    int64_t best_cost_, merge_satd_;
    PolicyState policy_;
};

} // namespace X265_NS

#endif
