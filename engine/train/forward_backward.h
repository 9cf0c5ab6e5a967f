// The forward-backward algorithm: how likely each state of a graph is at each frame.
#pragma once

#include "engine/acoustic/state_scorer.h"
#include "engine/graph/graph.h"

namespace elocute {

// A state at a frame.
struct Visit {
  int frame, phone, hmm, state, senone;
  float weight;  // the probability of being there
  float stay;    // the probability of being there, and still there at the next frame
};

struct Occupancy {
  double log_likelihood = kImpossible;  // over all paths; impossible if none within the beam ends
  std::vector<Visit> visits;            // by frame; those below a thousandth are left out
};

// Probabilities are doubles, which cannot span a wider beam.
inline constexpr float kWidestBeam = 300;

// `beam` is a natural log below the frame's likeliest state, and about `max_active` states survive
// a frame. Memory grows with the frames times the survivors.
Occupancy forward_backward(const Graph& graph, StateScorer& scorer, float beam, int max_active);

}  // namespace elocute
