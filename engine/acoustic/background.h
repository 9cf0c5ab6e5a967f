// How well any phone at all fits each frame: the yardstick for a recognised word's fit.
#pragma once

#include "engine/acoustic/state_scorer.h"
#include "engine/graph/hmm_set.h"

namespace elocute {

// Passes another scorer's scores on. The first time that it sees a block, while that block's
// Gaussians are at hand, it also scores every context-independent state. Both arguments must
// outlive this.
class BackgroundScorer final : public StateScorer {
 public:
  BackgroundScorer(StateScorer& scorer, const HmmSet& plain_hmms);
  int frames() const override { return scorer_.frames(); }
  int senones() const override { return scorer_.senones(); }
  void score(int block, int senone, Lanes& out) override;

  // [2, frames]: the best state of all, and the best of silence and noise. Zero in unseen blocks.
  const Frames& best() const { return best_; }

 private:
  StateScorer& scorer_;
  const HmmSet& hmms_;
  Frames best_;
  std::vector<bool> seen_;  // per block
};

}  // namespace elocute
