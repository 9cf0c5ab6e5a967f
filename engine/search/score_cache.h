// Asks a scorer for each senone once per block, and only when a token needs it.
#pragma once

#include <utility>

#include "engine/acoustic/state_scorer.h"
#include "engine/checkpoint.h"
#include "engine/index.h"

namespace elocute {

class ScoreCache {
 public:
  explicit ScoreCache(StateScorer& scorer) : scorer_(scorer), index_(scorer.senones(), kNone) {}

  void move_to(int frame) {
    lane_ = frame % kBlock;
    if (std::exchange(block_, frame / kBlock) == frame / kBlock) return;
    checkpoint();
    for (int senone : senones_) index_[senone] = kNone;
    senones_.clear();
    scores_.clear();
  }

  float score(int senone) {
    if (index_[senone] == kNone) [[unlikely]] {
      fetch(senone);
    }
    return scores_[index_[senone]].at[lane_];
  }

 private:
  void fetch(int senone) {
    index_[senone] = static_cast<int>(senones_.size());
    senones_.push_back(senone);
    scorer_.score(block_, senone, scores_.emplace_back());
  }

  StateScorer& scorer_;
  int block_ = kNone, lane_ = 0;
  std::vector<int> index_, senones_;
  std::vector<Lanes> scores_;
};

}  // namespace elocute
