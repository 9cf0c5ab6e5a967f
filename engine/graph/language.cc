// Builds a language from a grammar, a list or n-grams.
#include "engine/graph/language.h"

#include <cmath>
#include <numeric>

#include "engine/checkpoint.h"

namespace elocute {
namespace {

constexpr size_t kMostChoices = 1 << 30;
constexpr int kRun = 32;  // choices

void lay_out(Language& language, const std::vector<int>& choices_per_state) {
  size_t total = 0;
  language.states.resize(choices_per_state.size() + 1);
  for (size_t state = 0; state < choices_per_state.size(); ++state) {
    total += choices_per_state[state];
    require(total <= kMostChoices, "the language is too large");
    language.states[state + 1].first_choice = static_cast<int>(total);
  }
  language.choices.resize(total);
}

void place(Language& language, std::vector<int>& unfilled, int state, int word, float weight) {
  for (int pronunciation : language.vocabulary->pronunciations(word)) {
    require(unfilled[state] > 0, "an n-gram was added but not counted");
    language.choices[language.states[state].first_choice + --unfilled[state]] = {pronunciation,
                                                                                 weight};
  }
}

void index_choices(Language& language) {
  for (size_t state = 0; state + 1 < language.states.size(); ++state) {
    if (state % 4096 == 0) checkpoint();
    std::sort(language.choices.begin() + language.states[state].first_choice,
              language.choices.begin() + language.states[state + 1].first_choice);
  }
  language.run_costs.assign(language.choices.size() / kRun, Choice::kHighestCost);
  for (size_t i = 0; i < language.run_costs.size() * kRun; ++i) {
    int16_t& least = language.run_costs[i / kRun];
    least = std::min<int16_t>(least, language.choices[i].cost());
  }
}

}  // namespace

Choice::Choice(int pronunciation, float log_probability) {
  require(!std::isnan(log_probability), "a probability is not a number");
  const float cost = std::clamp(0.5f - log_probability / kCostUnit, 0.f, float{kHighestCost});
  bits_ = static_cast<uint32_t>(pronunciation) << 12 | static_cast<uint32_t>(cost);
}

int Language::after(int state, int word) const {
  for (; state != kNone; state = states[state].backoff) {
    if (const int step = steps.find({state, word}); step != kNone) return targets[step];
  }
  return 0;
}

int Language::least_cost(int first, int last) const {
  int least = Choice::kHighestCost;
  if (last - first >= 2 * kRun) {
    const int first_run = (first + kRun - 1) / kRun, last_run = last / kRun;
    least = std::min(least_cost(first, first_run * kRun), least_cost(last_run * kRun, last));
    for (int run = first_run; run < last_run; ++run) least = std::min<int>(least, run_costs[run]);
  } else {
    for (int i = first; i < last; ++i) least = std::min(least, choices[i].cost());
  }
  return least;
}

Language grammar_language(std::shared_ptr<const Vocabulary> vocabulary, const Grammar& grammar) {
  const size_t arcs = grammar.words.size(), states = grammar.final_weights.size();
  require(grammar.sources.size() == arcs && grammar.targets.size() == arcs &&
              grammar.weights.size() == arcs && all_below(grammar.sources, states) &&
              all_below(grammar.targets, states) && all_below({&grammar.start, 1}, states) &&
              all_below(grammar.words, vocabulary->words()),
          "a grammar names a missing state or word");
  Language language;
  language.vocabulary = vocabulary;
  language.start = grammar.start;
  std::vector<int> unfilled(states);
  for (size_t arc = 0; arc < arcs; ++arc) {
    unfilled[grammar.sources[arc]] += std::ssize(vocabulary->pronunciations(grammar.words[arc]));
  }
  lay_out(language, unfilled);
  for (size_t state = 0; state < states; ++state) {
    require(grammar.final_weights[state] < -kImpossible, "a final weight is out of range");
    language.states[state].final_weight = grammar.final_weights[state];
  }
  for (size_t arc = 0; arc < arcs; ++arc) {
    place(language, unfilled, grammar.sources[arc], grammar.words[arc], grammar.weights[arc]);
    if (grammar.targets[arc] == 0) continue;
    const int step = language.steps.add({grammar.sources[arc], grammar.words[arc]});
    require(step == std::ssize(language.targets), "the grammar is not deterministic");
    language.targets.push_back(grammar.targets[arc]);
  }
  index_choices(language);
  return language;
}

Language list_language(std::shared_ptr<const Vocabulary> vocabulary,
                       std::span<const int> pronunciations) {
  Language language;
  language.vocabulary = std::move(vocabulary);
  language.start = 1;
  lay_out(language, {0, static_cast<int>(pronunciations.size())});
  language.states[0].final_weight = 0;
  std::ranges::transform(pronunciations, language.choices.begin(),
                         [](int pronunciation) { return Choice(pronunciation, 0); });
  index_choices(language);
  return language;
}

NGramBuilder::NGramBuilder(std::shared_ptr<const Vocabulary> vocabulary, int sentence_start,
                           int sentence_end)
    : sentence_start_(sentence_start), sentence_end_(sentence_end) {
  language_.vocabulary = std::move(vocabulary);
}

void NGramBuilder::check(const NGrams& ngrams) const {
  require(language_.vocabulary != nullptr, "the language is already finished");
  const size_t count = ngrams.log_probabilities.size();
  require(ngrams.order > 0 && ngrams.words.size() == count * ngrams.order &&
              ngrams.backoffs.size() == count &&
              all_below(ngrams.words, language_.vocabulary->words()),
          "an n-gram names a missing word");
  const auto usable = [](float weight) { return weight < -kImpossible; };
  require(std::ranges::all_of(ngrams.backoffs, usable) &&
              std::ranges::all_of(ngrams.log_probabilities, usable),
          "an n-gram's weight is out of range");
}

// State 0 is the empty history, and step i leads to state i + 1.
int NGramBuilder::state_of(std::span<const int> history) const {
  int state = 0;
  for (int word : history) {
    state = language_.steps.find({state, word}) + 1;
    if (state == 0) return kNone;
  }
  return state;
}

void NGramBuilder::count(const NGrams& ngrams) {
  check(ngrams);
  require(language_.states.empty(), "n-grams are counted before any is added");
  for (size_t first = 0; first < ngrams.words.size(); first += ngrams.order) {
    const auto words = ngrams.words.subspan(first, ngrams.order);
    int state = 0;
    for (int word : words.first(ngrams.order - 1)) state = language_.steps.add({state, word}) + 1;
    unfilled_.resize(language_.steps.size() + size_t{1});
    unfilled_[state] += std::ssize(language_.vocabulary->pronunciations(words.back()));
  }
}

void NGramBuilder::make_room() {
  if (language_.states.empty()) lay_out(language_, unfilled_);
}

void NGramBuilder::add(const NGrams& ngrams) {
  check(ngrams);
  make_room();
  for (size_t i = 0; i < ngrams.backoffs.size(); ++i) {
    const auto words = ngrams.words.subspan(i * ngrams.order, ngrams.order);
    const int state = state_of(words.first(ngrams.order - 1)), word = words.back();
    require(state != kNone, "an n-gram was added but not counted");
    place(language_, unfilled_, state, word, ngrams.log_probabilities[i]);
    if (word == sentence_end_) language_.states[state].final_weight = ngrams.log_probabilities[i];
    if (ngrams.backoffs[i] == 0) continue;
    if (const int step = language_.steps.find({state, word}); step != kNone) {
      language_.states[step + 1].backoff_weight = ngrams.backoffs[i];
    }
  }
}

Language NGramBuilder::finish() {
  require(language_.vocabulary != nullptr, "the language is already finished");
  make_room();
  require(std::ranges::max(unfilled_) == 0, "an n-gram was counted but not added");
  index_choices(language_);
  language_.targets.resize(language_.steps.size());
  std::iota(language_.targets.begin(), language_.targets.end(), 1);

  // A history backs off to its longest ending that is a state. Shorter histories are needed first.
  std::vector<int>& lengths = unfilled_;
  for (int step = 0; step < language_.steps.size(); ++step) {
    lengths[step + 1] = lengths[language_.steps[step].state] + 1;
  }
  for (int length = 1, longest = std::ranges::max(lengths); length <= longest; ++length) {
    for (int step = 0; step < language_.steps.size(); ++step) {
      if (lengths[step + 1] != length) continue;
      const auto [state, word] = language_.steps[step];
      language_.states[step + 1].backoff = language_.after(language_.states[state].backoff, word);
    }
  }
  float& ending = language_.states[0].final_weight;
  if (ending == kImpossible) ending = 0;
  language_.start = language_.after(0, sentence_start_);
  unfilled_ = {};
  return std::move(language_);
}

}  // namespace elocute
