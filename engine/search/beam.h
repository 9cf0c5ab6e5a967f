// Token passing, over a compiled graph or one that unfolds. Each frame moves the tokens inside
// their HMMs, prunes, and passes on those that leave.
//
// A token with too few frames left to reach the end is dropped before it can set the beam. So in a
// graph that knows those distances exactly, the best survivor can always finish.
#pragma once

#include <queue>
#include <ranges>

#include "engine/acoustic/score_cache.h"
#include "engine/search/history.h"
#include "engine/search/pruning.h"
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
        shape_{graph.hmms().states(), options.nbest,
               graph.hmms().fewest_frames() < graph.hmms().states()},
        lists_(options.nbest),
        leaving_(options.nbest),
        labelled_(options.nbest),
        frames_left_(frames) {
    lists_.allow_sequences(sequences_.size());
    traces_.reserve(2 * kFewestToCollect);
    const int start = graph_.start();
    entry_of(shape_, start)->score = graph_.node(start).lookahead;
    cross_junctions(shape_);
  }

  // Takes in frames [start, end) of the scorer.
  void advance(StateScorer& scorer, int start, int end) {
    require(0 <= start && start <= end && end <= scorer.frames() && end - start <= frames_left_,
            "the frames are out of range");
    require(graph_.hmms().senone_count() <= scorer.senones(), "the graph needs other senones");
    ScoreCache acoustics(scorer);
    for (int frame = start; frame < end && best_ > kImpossible; ++frame) {
      acoustics.move_to(frame);
      if (shape_.states == UsualShape::states && shape_.tokens == UsualShape::tokens &&
          !shape_.skips) {
        step(UsualShape(), acoustics);
      } else {
        step(shape_, acoustics);
      }
    }
  }

  // The paths that stand at the graph's end, if any do.
  Decoding complete_paths() { return paths(entry_of(shape_, graph_.end())); }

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
  static constexpr float kLowest = std::numeric_limits<float>::lowest();
  static constexpr size_t kFewestToCollect = 1 << 11;  // so that the traces stay in cache

  // States per HMM, tokens per state, and whether any state can be skipped. The usual shape is
  // known to the compiler, which halves the time.
  struct AnyShape {
    int states, tokens;
    bool skips;
  };
  struct UsualShape {
    static constexpr int states = 3, tokens = 1;
    static constexpr bool skips = false;
  };

  // An active HMM, with what each frame needs of it. Its token lists are its entry, then one per
  // state.
  struct Slot {
    const int* senones;
    const Arrivals* arrivals;
    int node, frames_after;
  };

  static const SearchOptions& checked(const SearchOptions& options) {
    require(
        options.beam >= 0 && options.max_active > 0 && 0 < options.nbest && options.nbest <= 1000,
        "the beam, max_active or nbest is out of range");
    return options;
  }

  void step(auto shape, ScoreCache& acoustics) {
    --frames_left_;
    ++frames_done_;
    for (int node : junctions_) slot_of_node_[node] = kNone;
    junctions_.clear();
    move_inside_hmms(shape, acoustics);
    prune(shape);
    forget();
    leave_hmms(shape);
    cross_junctions(shape);
  }

  static size_t slot_size(auto shape) { return (shape.states + size_t{1}) * shape.tokens; }
  Token* list(auto shape, size_t slot, int index = 0) {
    return &tokens_[slot * slot_size(shape) + index * shape.tokens];
  }
  void for_each_list(auto visit) {
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      for (int i = 0; i <= shape_.states; ++i) visit(list(shape_, slot, i));
    }
  }
  void merge(auto shape, Token* list, float own, const Token* other, float weight) {
    if (shape.tokens == 1) return keep_better(*list, own, *other, weight);
    lists_.merge(list, own, other, weight);
  }

  // Activates the node if need be, which moves every list in memory.
  Token* entry_of(auto shape, int index) {
    if (index >= std::ssize(slot_of_node_)) slot_of_node_.resize(2 * graph_.size(), kNone);
    const Node& node = graph_.node(index);
    int& slot = slot_of_node_[index];
    if (node.hmm == kNone) {
      if (slot == kNone) slot = add_junction(shape, index, node);
      return &junction_tokens_[static_cast<size_t>(slot) * shape.tokens];
    }
    if (slot == kNone) slot = add_hmm(shape, index, node);
    return list(shape, slot);
  }

  int add_junction(auto shape, int index, const Node& node) {
    const size_t slot = junctions_.size();
    junctions_.push_back(index);
    to_cross_.push(int64_t{node.rank} << 32 | index);
    if (junction_tokens_.size() <= slot * shape.tokens) {
      junction_tokens_.resize(2 * (slot + 1) * shape.tokens);
    }
    junction_tokens_[slot * shape.tokens] = {};
    return static_cast<int>(slot);
  }

  int add_hmm(auto shape, int index, const Node& node) {
    const size_t slot = slots_.size();
    const HmmSet& hmms = graph_.hmms();
    slots_.push_back({hmms.senones(node.hmm), hmms.arrivals(node.hmm), index, node.frames_after});
    if (tokens_.size() <= slot * slot_size(shape))
      tokens_.resize(2 * (slot + 1) * slot_size(shape));
    for (int i = 0; i <= shape.states; ++i) *list(shape, slot, i) = {};
    return static_cast<int>(slot);
  }

  // Brings to `target` the tokens that can reach it from the list `before`, or the one before that.
  // Returns the best score that any of them had.
  float arrive(auto shape, Token* target, const Token* before, const Arrivals& by) {
    const float best = std::max(target->score, before->score);
    merge(shape, target, by.stay, before, by.step);
    if (!shape.skips || by.skip == kImpossible) return best;
    merge(shape, target, 0, before - shape.tokens, by.skip);
    return std::max(best, before[-shape.tokens].score);
  }

  // Takes every token one frame on, and drops the states that only tokens under the floor reach.
  // Scores are kept relative to the previous frame's best, so that single precision is enough for
  // hours.
  void move_inside_hmms(auto shape, ScoreCache& acoustics) {
    const float shift = best_, last_floor = std::max(floor_, kLowest);
    const int frames_left = frames_left_;
    offset_ += shift;
    float overall = kImpossible;
    bests_.resize(slots_.size());
    for (size_t slot = 0, all = slots_.size(); slot < all; ++slot) {
      const auto [senones, arrivals, node, frames_after] = slots_[slot];
      const bool hurried = frames_after + shape.states > frames_left;
      Token* const entry = list(shape, slot);
      float best = kImpossible;
#pragma GCC unroll 3
      for (int state = shape.states - 1; state >= 0; --state) {
        Token* tokens = entry + (state + 1) * shape.tokens;
        bool dropped = arrive(shape, tokens, tokens - shape.tokens, arrivals[state]) < last_floor;
        if (hurried) [[unlikely]] {
          dropped = frames_after + arrivals[state].frames_to_leave > frames_left ||
                    tokens->score == kImpossible;
        }
        const float gain = acoustics.score(senones[state] | -static_cast<int>(dropped)) - shift;
        for (int i = 0; i < shape.tokens; ++i) tokens[i].score += gain;
        best = std::max(best, tokens->score);
      }
      entry->score = kImpossible;
      overall = std::max(overall, bests_[slot] = best);
    }
    best_ = overall;
  }

  // The numbers of the slots that pass a test, found without a branch.
  std::span<const int> slots_where(auto test) {
    chosen_.resize(slots_.size() + 1);
    size_t count = 0;
    for (int slot = 0, all = static_cast<int>(slots_.size()); slot < all; ++slot) {
      chosen_[count] = slot;
      count += test(slot);
    }
    return {chosen_.data(), count};
  }

  void prune(auto shape) {
    const float least = std::max(best_ - options_.beam, kLowest);
    const float floor = floor_ = raise_floor(bests_, least, best_, options_.max_active, close_);
    for (size_t slot :
         slots_where([&](int at) { return bests_[at] < floor; }) | std::views::reverse) {
      const int node = slots_[slot].node;
      std::memmove(list(shape, slot), list(shape, slots_.size() - 1),
                   slot_size(shape) * sizeof(Token));
      slots_[slot] = slots_.back();
      slot_of_node_[slots_[slot].node] = static_cast<int>(slot);
      slot_of_node_[node] = kNone;
      slots_.pop_back();
    }
    if (shape.tokens == 1) return;  // longer lists are cut short, which makes them quicker to merge
    for (Token& token : std::span(tokens_.data(), slots_.size() * slot_size(shape))) {
      token.score = unless_under(floor, token.score);
    }
  }

  void leave_hmms(auto shape) {
    if constexpr (kUnfolds) word_ends_.emplace_back();
    const auto may_leave = [&](int slot) {
      const Arrivals& exit = slots_[slot].arrivals[shape.states];
      const Token* last = list(shape, slot, shape.states);
      float score = last->score + exit.step;
      if (shape.skips) score = std::max(score, last[-shape.tokens].score + exit.skip);
      return (score >= floor_) |
             ((slots_[slot].frames_after == frames_left_) & (score > kImpossible));
    };
    for (int slot : slots_where(may_leave)) {
      Token& first = leaving_[0];
      first.score = kImpossible;
      arrive(shape, &first, list(shape, slot, shape.states), slots_[slot].arrivals[shape.states]);
      const Node& node = graph_.node(slots_[slot].node);
      const double score = offset_ + first.score - node.lookahead;
      if (node.ended_word != kNone) word_ends_.back().note(node.ended_word, score);
      traces_.push_back({first.trace, frames_done_, node.word_arc, node.position, node.phone,
                         node.ended_word, score});
      first.trace = static_cast<int>(traces_.size()) - 1;
      follow_arcs(shape, slots_[slot].node);
    }
  }

  void cross_junctions(auto shape) {
    while (!to_cross_.empty()) {
      const int node = static_cast<int>(to_cross_.top());
      to_cross_.pop();
      std::copy_n(entry_of(shape, node), shape.tokens, leaving_.data());
      follow_arcs(shape, node);
    }
  }

  // Sends `leaving_` along a node's arcs.
  void follow_arcs(auto shape, int node) {
    const float least = frames_left_ ? floor_ - leaving_[0].score : kImpossible;
    for (const Arc& arc : graph_.arcs(node, least)) {
      const int needed = graph_.node(arc.target).frames_needed;
      // A token with no frame to spare has no other way on, so the beam lets it pass.
      if (needed > frames_left_ || (arc.weight < least && needed < frames_left_)) continue;
      const Token* tokens = arc.label == kNone ? leaving_.data() : with_label(arc.label);
      merge(shape, entry_of(shape, arc.target), 0, tokens, arc.weight);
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

  // Frees what no token needs any more, whenever enough has gathered to pay for the work.
  void forget() {
    if constexpr (kUnfolds) {
      if (graph_.overgrown()) {
        std::vector<int*> nodes;
        for (Slot& slot : slots_) nodes.push_back(&slot.node);
        graph_.keep_only(nodes);
        std::ranges::fill(slot_of_node_, kNone);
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
  const AnyShape shape_;
  TokenLists lists_;
  Sequences sequences_;
  std::vector<Trace> traces_;
  std::vector<WordEnds> word_ends_;  // per frame
  size_t collect_at_ = kFewestToCollect;

  std::vector<Slot> slots_;
  std::vector<int> junctions_;     // those reached since the last frame, each with one list
  std::vector<int> slot_of_node_;  // in one or the other
  std::vector<Token> tokens_, junction_tokens_, leaving_, labelled_;
  std::priority_queue<int64_t, std::vector<int64_t>, std::greater<>> to_cross_;  // rank, then node
  std::vector<float> bests_;                                                     // per slot
  std::vector<int> chosen_;
  std::vector<float> close_;

  int frames_left_, frames_done_ = 0;
  float best_ = 0;
  float floor_ = kImpossible;  // none before the first frame, when no token can stay behind
  double offset_ = 0;
};

}  // namespace elocute
