// Token passing. Each frame moves the tokens inside their HMMs, prunes, and passes on those that
// leave. A token with too few frames left to reach the end is dropped before it can set the beam,
// so the best survivor can always finish.
#include "engine/search/search.h"

#include <queue>

#include "engine/checkpoint.h"
#include "engine/search/history.h"
#include "engine/search/tokens.h"

namespace elocute {
namespace {

constexpr size_t kFewestTracesToCollect = 1 << 16;

// Asks the scorer for each senone once per block.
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
    if (index_[senone] == kNone) {
      index_[senone] = static_cast<int>(senones_.size());
      senones_.push_back(senone);
      scorer_.score(block_, senone, scores_.emplace_back());
    }
    return scores_[index_[senone]].at[lane_];
  }

 private:
  StateScorer& scorer_;
  int block_ = kNone, lane_ = 0;
  std::vector<int> index_, senones_;
  std::vector<Lanes> scores_;
};

class Search {
 public:
  Search(const Graph& graph, StateScorer& scorer, const SearchOptions& options)
      : graph_(graph),
        options_(options),
        states_(graph.hmms().states()),
        acoustics_(scorer),
        lists_(options.nbest),
        slot_of_node_(graph.size(), kNone),
        leaving_(options.nbest),
        labelled_(options.nbest) {
    lists_.allow_sequences(sequences_.size());
  }

  Decoding run(int start, int end) {
    frames_left_ = end - start;
    entry_of(graph_.start())->score = 0;
    cross_junctions();
    for (int frame = start; frame < end; ++frame) {
      --frames_left_;
      acoustics_.move_to(frame);
      advance();
      if (best_ == kImpossible) return {};
      prune();
      leave_hmms(frame + 1);
      cross_junctions();
      if (traces_.size() >= collect_at_) collect_traces();
    }
    return result(start);
  }

 private:
  // An active node. Its token lists are its entry, then one per state.
  struct Slot {
    int node;
    float best;
  };

  size_t slot_size() const { return (states_ + size_t{1}) * lists_.capacity(); }
  Token* list(size_t slot, int index) {
    return &tokens_[slot * slot_size() + index * lists_.capacity()];
  }

  // Activates the node if need be, which moves every list in memory.
  Token* entry_of(int node) {
    if (slot_of_node_[node] == kNone) {
      slot_of_node_[node] = static_cast<int>(slots_.size());
      slots_.push_back({node, kImpossible});
      if (tokens_.size() < slots_.size() * slot_size())
        tokens_.resize(2 * slots_.size() * slot_size());
      for (int i = 0; i <= states_; ++i) *list(slots_.size() - 1, i) = {};
      if (graph_.node(node).hmm == kNone) junctions_.emplace(-graph_.node(node).rank, node);
    }
    return list(slot_of_node_[node], 0);
  }

  // Brings to `target`, which stands at `index` among a slot's lists, the tokens that can reach it.
  void arrive(Token* target, size_t slot, int index, const Arrivals& by) {
    lists_.merge(target, by.stay, list(slot, index - 1), by.step);
    if (by.skip != kImpossible) lists_.merge(target, 0, list(slot, index - 2), by.skip);
  }

  // Takes every token one frame on. Scores are kept relative to the previous frame's best, so that
  // single precision is enough for hours.
  void advance() {
    const float shift = best_;
    offset_ += shift;
    best_ = kImpossible;
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      const Node& node = graph_.node(slots_[slot].node);
      float& best = slots_[slot].best = kImpossible;
      if (node.hmm == kNone) continue;
      const Arrivals* arrivals = graph_.hmms().arrivals(node.hmm);
      const int* senones = graph_.hmms().senones(node.hmm);
      for (int state = states_ - 1; state >= 0; --state) {
        Token* tokens = list(slot, state + 1);
        arrive(tokens, slot, state + 1, arrivals[state]);
        if (node.frames_after + arrivals[state].frames_to_leave > frames_left_) {
          tokens->score = kImpossible;
        }
        if (tokens->score == kImpossible) continue;
        const float gain = acoustics_.score(senones[state]) - shift;
        for (int i = 0; i < lists_.capacity(); ++i) tokens[i].score += gain;
        best = std::max(best, tokens->score);
      }
      list(slot, 0)->score = kImpossible;
      best_ = std::max(best_, best);
    }
  }

  void prune() {
    floor_ = std::max(best_ - options_.beam, std::numeric_limits<float>::lowest());
    if (std::ssize(slots_) > options_.max_active) {
      scores_.clear();
      for (const Slot& slot : slots_) scores_.push_back(slot.best);
      const auto last = scores_.begin() + options_.max_active - 1;
      std::ranges::nth_element(scores_, last, std::greater());
      floor_ = std::max(floor_, *last);
    }
    for (size_t slot = slots_.size(); slot-- > 0;) {
      if (slots_[slot].best >= floor_) {
        for (int i = 1; i <= states_; ++i) lists_.trim(list(slot, i), floor_);
        continue;
      }
      const int node = slots_[slot].node;
      if (slot + 1 < slots_.size()) {
        std::copy_n(list(slots_.size() - 1, 0), slot_size(), list(slot, 0));
        slots_[slot] = slots_.back();
        slot_of_node_[slots_[slot].node] = static_cast<int>(slot);
      }
      slot_of_node_[node] = kNone;
      slots_.pop_back();
    }
  }

  void leave_hmms(int end) {
    for (size_t slot = 0, count = slots_.size(); slot < count; ++slot) {
      const int node = slots_[slot].node;
      leaving_[0].score = kImpossible;
      arrive(leaving_.data(), slot, states_ + 1,
             graph_.hmms().arrivals(graph_.node(node).hmm)[states_]);
      Token& first = leaving_[0];
      if (first.score == kImpossible) continue;
      traces_.push_back({first.trace, node, end, offset_ + first.score});
      first.trace = static_cast<int>(traces_.size()) - 1;
      follow_arcs(node);
    }
  }

  void cross_junctions() {
    while (!junctions_.empty()) {
      const int node = junctions_.top().second;
      junctions_.pop();
      std::copy_n(entry_of(node), lists_.capacity(), leaving_.data());
      follow_arcs(node);
    }
  }

  // Sends `leaving_` along a node's arcs.
  void follow_arcs(int node) {
    for (const Arc& arc : graph_.arcs(node)) {
      const int needed = graph_.node(arc.target).frames_needed;
      // A token with no frame to spare has no other way on, so the beam lets it pass.
      const bool passes = needed == frames_left_ || leaving_[0].score + arc.weight >= floor_;
      if (needed > frames_left_ || !passes) continue;
      const Token* tokens = arc.label == kNone ? leaving_.data() : with_label(arc.label);
      lists_.merge(entry_of(arc.target), 0, tokens, arc.weight);
    }
  }

  const Token* with_label(int label) {
    std::ranges::copy(leaving_, labelled_.begin());
    for (Token& token : labelled_) {
      if (token.score == kImpossible) break;
      token.sequence = sequences_.extend(token.sequence, label);
    }
    lists_.allow_sequences(sequences_.size());
    return labelled_.data();
  }

  void collect_traces() {
    std::vector<int*> roots;
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      for (int i = 0; i <= states_; ++i) {
        if (Token* first = list(slot, i); first->score > kImpossible)
          roots.push_back(&first->trace);
      }
    }
    collect_garbage(traces_, roots);
    collect_at_ = std::max(kFewestTracesToCollect, 4 * traces_.size());
  }

  Decoding result(int start) {
    Decoding decoding;
    const Token* tokens = entry_of(graph_.end());
    if (tokens->score == kImpossible) return decoding;
    for (int i = 0; i < lists_.capacity() && tokens[i].score > kImpossible; ++i) {
      decoding.hypotheses.push_back(
          {sequences_.labels(tokens[i].sequence), offset_ + tokens[i].score});
    }
    for (int at = tokens->trace; at != kNone; at = traces_[at].previous) {
      const Trace& trace = traces_[at];
      const Trace before =
          trace.previous == kNone ? Trace{kNone, kNone, start, 0} : traces_[trace.previous];
      const Node& node = graph_.node(trace.node);
      decoding.segments.push_back({node.word_arc, node.position, node.phone, before.end, trace.end,
                                   static_cast<float>(trace.score - before.score)});
    }
    std::ranges::reverse(decoding.segments);
    return decoding;
  }

  const Graph& graph_;
  const SearchOptions options_;
  const int states_;
  ScoreCache acoustics_;
  TokenLists lists_;
  Sequences sequences_;
  std::vector<Trace> traces_;
  size_t collect_at_ = kFewestTracesToCollect;

  std::vector<Slot> slots_;
  std::vector<int> slot_of_node_;
  std::vector<Token> tokens_, leaving_, labelled_;
  std::priority_queue<std::pair<int, int>> junctions_;  // negated rank, node
  std::vector<float> scores_;

  int frames_left_ = 0;
  float best_ = 0;
  float floor_ = kImpossible;  // none before the first frame, when no token can stay behind
  double offset_ = 0;
};

}  // namespace

Decoding search(const Graph& graph, StateScorer& scorer, int start, int end,
                const SearchOptions& options) {
  require(0 <= start && start <= end && end <= scorer.frames(), "the frames are out of range");
  require(graph.hmms().senone_count() <= scorer.senones(), "the graph needs other senones");
  require(options.beam >= 0 && options.max_active > 0 && 0 < options.nbest && options.nbest <= 1000,
          "the beam, max_active or nbest is out of range");
  return Search(graph, scorer, options).run(start, end);
}

}  // namespace elocute
