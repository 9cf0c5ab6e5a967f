// Token passing, over a compiled graph or one that unfolds. Each frame moves the tokens inside their
// HMMs, prunes, and passes on those that leave.
//
// A token with too few frames left to reach the end is dropped before it can set the beam. So in a
// graph that knows those distances exactly, the best survivor can always finish.
#pragma once

#include <queue>

#include "engine/search/history.h"
#include "engine/search/score_cache.h"
#include "engine/search/search.h"
#include "engine/search/tokens.h"

namespace elocute {

// The two best scores with which different words ended at one frame.
struct WordEnds {
  int word = kNone;  // the best one
  double best = kImpossible, second = kImpossible;

  void note(int ended, double score) {
    if (ended != word) second = std::max(second, std::min(best, score));
    if (score > best) best = score, word = ended;
  }
};

// The graph must outlive this. Frames are counted from the first that it is given.
template <class AnyGraph>
class Beam {
  static constexpr bool kUnfolds = !std::is_const_v<AnyGraph>;

 public:
  // `frames` is how many will come in all.
  Beam(AnyGraph& graph, const SearchOptions& options, int frames)
      : graph_(graph),
        options_(checked(options)),
        states_(graph.hmms().states()),
        lists_(options.nbest),
        leaving_(options.nbest),
        labelled_(options.nbest),
        frames_left_(frames) {
    lists_.allow_sequences(sequences_.size());
    entry_of(graph_.start())->score = 0;
    cross_junctions();
  }

  // Takes in frames [start, end) of the scorer.
  void advance(StateScorer& scorer, int start, int end) {
    require(0 <= start && start <= end && end <= scorer.frames() && end - start <= frames_left_,
            "the frames are out of range");
    require(graph_.hmms().senone_count() <= scorer.senones(), "the graph needs other senones");
    ScoreCache acoustics(scorer);
    for (int frame = start; frame < end && best_ > kImpossible; ++frame) {
      --frames_left_;
      ++frames_done_;
      acoustics.move_to(frame);
      move_inside_hmms(acoustics);
      prune();
      forget();
      leave_hmms();
      cross_junctions();
    }
  }

  // The paths that stand at the graph's end, if any do.
  Decoding complete_paths() { return paths(entry_of(graph_.end())); }

  // The best path wherever it stands, up to the last phone that it has left.
  Decoding leading_path() {
    const Token* best = leaving_.data();
    leaving_[0].score = kImpossible;
    for_each_list([&](Token* list) { best = list->score > best->score ? list : best; });
    return paths(best);
  }

  // By how much a path with this score led all other words, where its segment ended a word.
  float lead(const Segment& segment, double score) const {
    const WordEnds& ends = word_ends_[segment.end - 1];
    return static_cast<float>(score - (ends.word == segment.ended_word ? ends.second : ends.best));
  }

 private:
  static constexpr size_t kFewestToCollect = 1 << 15;

  // An active node, with what each frame needs of it. Its token lists are its entry, then one per
  // state.
  struct Slot {
    const int* senones;  // null for a junction
    const Arrivals* arrivals;
    int node, frames_after;
    float best;
  };

  static const SearchOptions& checked(const SearchOptions& options) {
    require(options.beam >= 0 && options.max_active > 0 && 0 < options.nbest &&
                options.nbest <= 1000,
            "the beam, max_active or nbest is out of range");
    return options;
  }

  size_t slot_size() const { return (states_ + size_t{1}) * lists_.capacity(); }
  Token* list(size_t slot, int index) {
    return &tokens_[slot * slot_size() + index * lists_.capacity()];
  }
  template <class Visit>
  void for_each_list(Visit visit) {
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      for (int i = 0; i <= states_; ++i) visit(list(slot, i));
    }
  }

  // Activates the node if need be, which moves every list in memory.
  Token* entry_of(int index) {
    if (index >= std::ssize(slot_of_node_)) slot_of_node_.resize(graph_.size(), kNone);
    if (slot_of_node_[index] == kNone) {
      const Node& node = graph_.node(index);
      slot_of_node_[index] = static_cast<int>(slots_.size());
      Slot& slot = slots_.emplace_back(Slot{nullptr, nullptr, index, node.frames_after, kImpossible});
      if (node.hmm == kNone) {
        junctions_.emplace(-node.rank, index);
      } else {
        slot.senones = graph_.hmms().senones(node.hmm);
        slot.arrivals = graph_.hmms().arrivals(node.hmm);
      }
      if (tokens_.size() < slots_.size() * slot_size()) {
        tokens_.resize(2 * slots_.size() * slot_size());
      }
      for (int i = 0; i <= states_; ++i) *list(slots_.size() - 1, i) = {};
    }
    return list(slot_of_node_[index], 0);
  }

  // Brings to `target`, which stands at `index` among a slot's lists, the tokens that can reach it.
  void arrive(Token* target, size_t slot, int index, const Arrivals& by) {
    lists_.merge(target, by.stay, list(slot, index - 1), by.step);
    if (by.skip != kImpossible) lists_.merge(target, 0, list(slot, index - 2), by.skip);
  }

  // Takes every token one frame on. Scores are kept relative to the previous frame's best, so that
  // single precision is enough for hours.
  void move_inside_hmms(ScoreCache& acoustics) {
    const float shift = best_;
    offset_ += shift;
    best_ = kImpossible;
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      const auto [senones, arrivals, node, frames_after, before] = slots_[slot];
      float best = kImpossible;
      for (int state = senones ? states_ - 1 : kNone; state >= 0; --state) {
        Token* tokens = list(slot, state + 1);
        arrive(tokens, slot, state + 1, arrivals[state]);
        if (frames_after + arrivals[state].frames_to_leave > frames_left_) {
          tokens->score = kImpossible;
        }
        if (tokens->score == kImpossible) continue;
        const float gain = acoustics.score(senones[state]) - shift;
        for (int i = 0; i < lists_.capacity(); ++i) tokens[i].score += gain;
        best = std::max(best, tokens->score);
      }
      list(slot, 0)->score = kImpossible;
      best_ = std::max(best_, slots_[slot].best = best);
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

  void leave_hmms() {
    if constexpr (kUnfolds) word_ends_.emplace_back();
    for (size_t slot = 0, count = slots_.size(); slot < count; ++slot) {
      Token& first = leaving_[0];
      first.score = kImpossible;
      arrive(&first, slot, states_ + 1, slots_[slot].arrivals[states_]);
      if (first.score == kImpossible) continue;
      const Node& node = graph_.node(slots_[slot].node);
      const double score = offset_ + first.score - node.lookahead;
      if (node.ended_word != kNone) word_ends_.back().note(node.ended_word, score);
      traces_.push_back({first.trace, frames_done_, node.word_arc, node.position, node.phone,
                         node.ended_word, score});
      first.trace = static_cast<int>(traces_.size()) - 1;
      if (!follow_arcs(slots_[slot].node)) traces_.pop_back();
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

  // Sends `leaving_` along a node's arcs, and says whether it passed along any.
  bool follow_arcs(int node) {
    const float least = frames_left_ ? floor_ - leaving_[0].score : kImpossible;
    bool passed = false;
    for (const Arc& arc : graph_.arcs(node, least)) {
      const int needed = graph_.node(arc.target).frames_needed;
      // A token with no frame to spare has no other way on, so the beam lets it pass.
      if (needed > frames_left_ || (needed < frames_left_ && arc.weight < least)) continue;
      const Token* tokens = arc.label == kNone ? leaving_.data() : with_label(arc.label);
      lists_.merge(entry_of(arc.target), 0, tokens, arc.weight);
      passed = true;
    }
    return passed;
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

  // Frees what no token needs any more, whenever enough has gathered to pay for the work.
  void forget() {
    if constexpr (kUnfolds) {
      if (graph_.overgrown()) {
        std::vector<int*> nodes;
        for (Slot& slot : slots_) nodes.push_back(&slot.node);
        graph_.keep_only(nodes);
        slot_of_node_.assign(graph_.size(), kNone);
        for (int slot = 0; slot < std::ssize(slots_); ++slot) slot_of_node_[*nodes[slot]] = slot;
      }
    }
    if (traces_.size() + sequences_.size() < collect_at_ || slots_.empty()) return;
    std::vector<int*> traces, sequences;
    for_each_list([&](Token* list) {
      if (list->score > kImpossible) traces.push_back(&list->trace);
      for (int i = 0; i < lists_.capacity() && list[i].score > kImpossible; ++i) {
        sequences.push_back(&list[i].sequence);
      }
    });
    collect_garbage(traces_, traces);
    sequences_.keep_only(sequences);
    collect_at_ = std::max(kFewestToCollect, 4 * (traces_.size() + sequences_.size()));
  }

  Decoding paths(const Token* tokens) const {
    Decoding decoding;
    if (tokens->score == kImpossible) return decoding;
    for (int i = 0; i < lists_.capacity() && tokens[i].score > kImpossible; ++i) {
      decoding.hypotheses.push_back(
          {sequences_.labels(tokens[i].sequence), offset_ + tokens[i].score});
    }
    for (int at = tokens->trace; at != kNone; at = traces_[at].previous) {
      const Trace& trace = traces_[at];
      const Trace before = trace.previous == kNone ? Trace{} : traces_[trace.previous];
      decoding.segments.push_back({trace.word_arc, trace.position, trace.phone, before.end,
                                   trace.end, static_cast<float>(trace.score - before.score),
                                   trace.ended_word});
    }
    std::ranges::reverse(decoding.segments);
    return decoding;
  }

  AnyGraph& graph_;
  const SearchOptions options_;
  const int states_;
  TokenLists lists_;
  Sequences sequences_;
  std::vector<Trace> traces_;
  std::vector<WordEnds> word_ends_;  // per frame
  size_t collect_at_ = kFewestToCollect;

  std::vector<Slot> slots_;
  std::vector<int> slot_of_node_;
  std::vector<Token> tokens_, leaving_, labelled_;
  std::priority_queue<std::pair<int, int>> junctions_;  // negated rank, node
  std::vector<float> scores_;

  int frames_left_, frames_done_ = 0;
  float best_ = 0;
  float floor_ = kImpossible;  // none before the first frame, when no token can stay behind
  double offset_ = 0;
};

}  // namespace elocute
