// Joins the mixtures' and the network's evidence on a scale where each frame's best state is 0.
#pragma once

#include "engine/acoustic/state_scorer.h"

namespace elocute {

// The first phones * states senones are the phones' own context-independent states, in order.
struct JointOptions {
  std::vector<int> base_state;  // per senone, the context-independent state that it refines
  int states = 3;               // per phone
  int silence = 0;              // a phone
  int garbage = 0;              // a phone whose states stand for any speech at all
  float mixture_weight = 1, network_weight = 1;
  float floor = -20;          // of each log ratio, so that one odd frame cannot decide a word
  float garbage_penalty = 1;  // per frame, below the best speech state
  int background = -1;  // a phone that stands for any sound or silence, at a fixed cost per frame
  float background_penalty = 1;
};

// All three arguments must outlive this. `network` scores the context-independent states.
class JointScorer final : public StateScorer {
 public:
  JointScorer(StateScorer& mixtures, StateScorer& network, const JointOptions& options);
  int frames() const override { return mixtures_.frames(); }
  int senones() const override { return mixtures_.senones(); }
  void score(int block, int senone, Lanes& out) override;

  // [context-independent states, frames]: each mixture's log ratio to the frame's best, for the
  // blocks scored so far.
  const Frames& mixture_ratios() const { return mixture_table_; }

 private:
  void listen_to_network();
  void listen_to_mixtures();

  StateScorer &mixtures_, &network_;
  const JointOptions& options_;
  int block_ = -1;
  std::vector<Lanes> mixture_ratios_, network_ratios_;
  std::vector<char> ruled_out_;  // per state; the network's ratio then stands in for the mixtures'
  Lanes best_mixture_ = {}, garbage_ = {};
  Frames mixture_table_;
};

}  // namespace elocute
