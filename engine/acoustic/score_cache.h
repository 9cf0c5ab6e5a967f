// Asks a scorer for each senone once per block, and only when a token needs it.
#pragma once

#include <utility>

#include "engine/acoustic/state_scorer.h"
#include "engine/checkpoint.h"
#include "engine/index.h"

namespace elocute {

class ScoreCache {
 public:
  explicit ScoreCache(StateScorer& scorer) : scorer_(scorer), index_(scorer.senones() + 1, kNone) {
    index_[0] = 0;
    std::ranges::fill(scores_[0].at, kImpossible);
  }

  void move_to(int frame) {
    lane_ = frame % kBlock;
    if (std::exchange(block_, frame / kBlock) == frame / kBlock) return;
    checkpoint();
    for (int senone : senones_) index_[senone + 1] = kNone;
    senones_.clear();
    scores_.resize(1);
  }

  // kNone is impossible and costs nothing, which spares the caller a branch.
  const Lanes& scores(int senone) {
    if (index_[senone + 1] == kNone) [[unlikely]] {
      fetch(senone);
    }
    return scores_[index_[senone + 1]];
  }
  float score(int senone) { return scores(senone).at[lane_]; }

 private:
  [[gnu::noinline]] void fetch(int senone) {
    index_[senone + 1] = static_cast<int>(scores_.size());
    senones_.push_back(senone);
    scorer_.score(block_, senone, scores_.emplace_back());
  }

  StateScorer& scorer_;
  int block_ = kNone, lane_ = 0;
  std::vector<int> index_, senones_;
  std::vector<Lanes> scores_ = std::vector<Lanes>(1);
};

}  // namespace elocute
