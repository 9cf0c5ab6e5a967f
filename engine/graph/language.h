// Which words may follow which, and how likely they are.
//
// One form holds word lists, loops, grammars and back-off n-grams. Each state has a lexical tree of
// its own words, and may back off to another state for the rest.
#pragma once

#include <memory>

#include "engine/frames.h"
#include "engine/graph/vocabulary.h"

namespace elocute {

// A pronunciation with its probability, in four bytes, since a trigram model has millions. Choices
// sort as their pronunciations do.
class Choice {
 public:
  static constexpr int kHighestCost = (1 << 12) - 1;
  static constexpr float kCostUnit = 1.f / 128;  // natural log

  Choice() = default;
  Choice(int pronunciation, float log_probability);
  int pronunciation() const { return static_cast<int>(bits_ >> 12); }
  int cost() const { return static_cast<int>(bits_ & kHighestCost); }
  auto operator<=>(const Choice&) const = default;

 private:
  uint32_t bits_ = 0;
};

// Immutable once built, so one serves every thread. Weights are natural logs.
struct Language {
  struct State {
    int first_choice = 0;
    int backoff = kNone;
    float backoff_weight = 0, final_weight = kImpossible;
  };
  struct Step {
    int state, word;
  };

  // Where a word leads: by this state's step, else as from its back-off, else to state 0.
  int after(int state, int word) const;

  // The least cost among choices [first, last).
  int least_cost(int first, int last) const;

  std::shared_ptr<const Vocabulary> vocabulary;
  int start = 0;
  std::vector<State> states;       // with one more at the end, which closes the last one's choices
  std::vector<Choice> choices;     // sorted within each state
  std::vector<int16_t> run_costs;  // the least in each run of choices
  Index<Step> steps;
  std::vector<int> targets;  // per step
};

// A deterministic grammar: no state has two arcs with the same word.
struct Grammar {
  std::span<const int> sources, targets, words;  // per arc
  std::span<const float> weights;
  std::span<const float> final_weights;  // per state
  int start = 0;
};

Language grammar_language(std::shared_ptr<const Vocabulary> vocabulary, const Grammar& grammar);

// Exactly one of these pronunciations.
Language list_language(std::shared_ptr<const Vocabulary> vocabulary,
                       std::span<const int> pronunciations);

// Some n-grams of one order.
struct NGrams {
  int order;
  std::span<const int> words;  // [n-grams, order], oldest first
  std::span<const float> log_probabilities, backoffs;
};

// Takes every n-gram twice, in any order: all to `count`, then all to `add`. So the model never has
// to be in memory in a second form. Each history that has words after it becomes a state.
class NGramBuilder {
 public:
  // The two marks are word numbers, or kNone if the model lacks them.
  NGramBuilder(std::shared_ptr<const Vocabulary> vocabulary, int sentence_start, int sentence_end);
  void count(const NGrams& ngrams);
  void add(const NGrams& ngrams);
  Language finish();

 private:
  void check(const NGrams& ngrams) const;
  int state_of(std::span<const int> history) const;
  void make_room();

  Language language_;
  int sentence_start_, sentence_end_;
  std::vector<int> unfilled_ = {0};  // per state, in choices
};

}  // namespace elocute
