// Lays out each HMM's states, and joins them across the junctions.
#include "engine/train/chain.h"

#include <cmath>

#include "engine/frames.h"

namespace elocute {

Chain::Chain(const Graph& graph) : first_state_(graph.size()) {
  const HmmSet& hmms = graph.hmms();
  const int states = hmms.states();
  int count = 0;
  for (int index = 0; index < graph.size(); ++index) {
    first_state_[index] = count;
    if (graph.node(index).hmm != kNone) count += states;
  }
  states_.reserve(count);
  follow(graph, graph.start(), 1);
  for (int index = 0; index < graph.size(); ++index) {
    const Node& node = graph.node(index);
    if (node.hmm == kNone) continue;
    const Arrivals* arrivals = hmms.arrivals(node.hmm);
    for (int state = 0; state < states; ++state) {
      first_step_.push_back(steps_.size());
      double ending = 0;
      for (int next = state; next <= std::min(state + 2, states); ++next) {
        const Arrivals& by = arrivals[next];
        const float weight = next == state ? by.stay : next == state + 1 ? by.step : by.skip;
        if (weight == kImpossible) continue;
        if (next < states) {
          steps_.push_back({first_state_[index] + next, std::exp(weight)});
        } else {
          ending = follow(graph, index, std::exp(weight));
        }
      }
      states_.push_back({node.phone, node.hmm, state, hmms.senones(node.hmm)[state],
                         node.frames_after + arrivals[state].frames_to_leave, ending});
    }
  }
  first_step_.push_back(steps_.size());
}

// Adds a step to each HMM that comes next, and returns the probability of reaching the end instead.
double Chain::follow(const Graph& graph, int node, double probability) {
  double ending = 0;
  std::vector<Step> waiting = {{node, probability}};
  while (!waiting.empty()) {
    const Step from = waiting.back();
    waiting.pop_back();
    if (from.target == graph.end()) ending += from.probability;
    for (const Arc& arc : graph.arcs(from.target)) {
      const double onward = from.probability * (arc.weight ? std::exp(double{arc.weight}) : 1);
      if (graph.node(arc.target).hmm == kNone) {
        waiting.push_back({arc.target, onward});
      } else {
        steps_.push_back({first_state_[arc.target], onward});
      }
    }
  }
  return ending;
}

}  // namespace elocute
