// A graph of HMMs flattened into a Markov chain of emitting states, with plain probabilities.
#pragma once

#include "engine/graph/graph.h"

namespace elocute {

class Chain {
 public:
  struct State {
    int phone, hmm, state, senone;
    int frames_after;  // the fewest that must follow a frame spent here
    double ending;     // the probability of going from here to the graph's end
  };
  struct Step {
    int target;
    double probability;
  };

  // Every way through junctions becomes a step, so this suits transcripts and not word loops.
  explicit Chain(const Graph& graph);

  int size() const { return static_cast<int>(states_.size()); }
  const State& state(int index) const { return states_[index]; }
  std::span<const Step> entries() const { return {steps_.data(), first_step_[0]}; }
  // The first is the state's own loop.
  std::span<const Step> steps(int index) const {
    return {steps_.data() + first_step_[index], steps_.data() + first_step_[index + 1]};
  }

 private:
  double follow(const Graph& graph, int node, double probability);

  std::vector<int> first_state_;  // per node
  std::vector<State> states_;
  std::vector<Step> steps_;
  std::vector<size_t> first_step_;
};

}  // namespace elocute
