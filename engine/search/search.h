// Beam-pruned Viterbi search for the N best distinct label sequences through a graph.
#pragma once

#include "engine/acoustic/state_scorer.h"
#include "engine/graph/graph.h"

namespace elocute {

struct SearchOptions {
  float beam = 200;       // natural log, below the frame's best token
  int max_active = 2000;  // HMMs that survive a frame
  int nbest = 1;
};

// One phone of the best path, over frames [start, end).
struct Segment {
  int word_arc, position, phone, start, end;
  float score;  // with the weights of the arcs that led into it
  int ended_word = kNone;
};

struct Hypothesis {
  std::vector<int> labels;
  double score;
};

// Empty only if no path through the graph takes that many frames, however narrow the beam.
struct Decoding {
  std::vector<Segment> segments;
  std::vector<Hypothesis> hypotheses;  // best first
};

// Searches frames [start, end) of the scorer's recording.
Decoding search(const Graph& graph, StateScorer& scorer, int start, int end,
                const SearchOptions& options);

}  // namespace elocute
