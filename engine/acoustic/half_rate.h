// Scores mixtures on every second frame only. Neighbouring frames share most of their samples.
#pragma once

#include "engine/acoustic/mixtures.h"
#include "engine/acoustic/score_cache.h"

namespace elocute {

// The frames between are interpolated. The model must outlive this.
class HalfRateScorer final : public StateScorer {
 public:
  HalfRateScorer(const MixtureModel& model, const Frames& features);
  HalfRateScorer(const HalfRateScorer&) = delete;
  int frames() const override { return frames_; }
  int senones() const override { return mixtures_.senones(); }
  void score(int block, int senone, Lanes& out) override;

 private:
  int frames_;
  Frames even_;
  MixtureScorer mixtures_;
  ScoreCache cache_;
};

}  // namespace elocute
