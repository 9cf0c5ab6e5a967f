// Lets one graph hold the phones of two models. The second's senones follow the first's.
#pragma once

#include "engine/acoustic/state_scorer.h"
#include "engine/graph/hmm_set.h"

namespace elocute {

// The first set's phones, then phones of the second. Both lists have an entry for each of these:
// itself in its own set, and in the other set the phone that replaces it as a context.
struct PairedPhones {
  std::vector<int> in_first, in_second;
  int first_senones = 0;  // how many the first model's scorer has
};

HmmSet pair_hmms(const HmmSet& first, const HmmSet& second, const PairedPhones& phones);

// Densities over different features cannot be compared, but their ratios to each model's own
// background, an even mixture of its context-independent states, can. So in every frame the
// second's scores are shifted until the two backgrounds are level. Both scorers must outlive this.
class PairScorer final : public StateScorer {
 public:
  // Each scorer's first `plain` senones are its context-independent states.
  PairScorer(StateScorer& first, int first_plain, StateScorer& second, int second_plain);
  int frames() const override { return first_.frames(); }
  int senones() const override { return first_.senones() + second_.senones(); }
  void score(int block, int senone, Lanes& out) override;

 private:
  Lanes background(StateScorer& scorer, int plain);

  StateScorer &first_, &second_;
  const int first_plain_, second_plain_;
  int block_ = -1;  // that `shift_` belongs to
  Lanes shift_ = {};
  std::vector<Lanes> scores_;
  std::vector<float> weights_;
};

}  // namespace elocute
