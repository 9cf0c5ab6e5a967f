// The graph of HMMs that the search walks, and the word graph that it is compiled from.
#pragma once

#include <memory>

#include "engine/graph/hmm_set.h"
#include "engine/index.h"

namespace elocute {

// One way from a state of the word graph to another: a word, a filler such as silence, or, with
// no phones, a jump. Fillers and jumps give their neighbours the context of silence.
struct WordArc {
  int from = 0, to = 0;
  std::vector<int> phones;
  float weight = 0;   // natural log
  int label = kNone;  // paths with the same sequence of labels are one hypothesis
};

// A jump straight into the words that leave a state, past its fillers and its own jumps.
struct Landing {
  int from, to;
};

// State 0 is the start. Jumps must not form a cycle.
struct WordGraph {
  std::vector<WordArc> arcs;
  int final_state = 0;
  // A filler that may stand in for any one phone of a word, at this weight. It takes a wrong
  // sound's frames, which the neighbouring phones would otherwise have to share. Paths name the
  // word's phone.
  int stand_in = kNone;
  float stand_in_weight = 0;
  std::vector<Landing> landings = {};
};

// An HMM, or a junction, which takes no time and only gathers and spreads tokens.
struct Node {
  int hmm = kNone;
  int word_arc = kNone, position = 0, phone = kNone;  // which phone of which arc this is
  int frames_after = 0;    // the fewest that must follow this node to reach the end
  int frames_needed = 0;   // the same, counting this node's own
  int rank = 0;            // a junction leads only to junctions of a higher rank
  int ended_word = kNone;  // in a language's graph, the word that is over when this node is
  float lookahead = 0;     // weight that its tokens have been given before it is due
};

struct Arc {
  int target;
  float weight;
  int label;
};

// Immutable, so one serves every thread.
class Graph {
 public:
  static constexpr int kUnreachable = 1 << 30;

  // Expands each word into its phones, with triphones across word boundaries.
  Graph(std::shared_ptr<const HmmSet> hmms, const WordGraph& words);

  const HmmSet& hmms() const { return *hmms_; }
  int size() const { return static_cast<int>(nodes_.size()); }
  int start() const { return start_; }
  int end() const { return end_; }
  const Node& node(int index) const { return nodes_[index]; }
  // All of them, whatever the least weight that the search could use.
  std::span<const Arc> arcs(int index, float = 0) const {
    return {arcs_.data() + first_arc_[index], arcs_.data() + first_arc_[index + 1]};
  }
  int fewest_frames() const { return nodes_[start_].frames_needed; }

 private:
  void rank_junctions();
  void measure_distances();

  std::shared_ptr<const HmmSet> hmms_;
  std::vector<Node> nodes_;
  std::vector<int> first_arc_;
  std::vector<Arc> arcs_;
  int start_, end_;
};

}  // namespace elocute
