// Graphs and the search: against plain Viterbi, and at every length and beam on random graphs.
#include <numeric>

#include "engine/search/search.h"
#include "tests/engine/native.h"

namespace elocute::testing {

std::shared_ptr<const HmmSet> random_hmms(int states) {
  std::vector<int> contexts(4 * kPhones * kPhones * kPhones), senones(kHmms * states);
  for (int& hmm : contexts) hmm = random_below(kHmms);
  std::iota(senones.begin(), senones.end(), 0);
  std::vector<float> transitions(states * (states + 1), kImpossible);
  for (int s = 0; s < states; ++s) std::fill_n(&transitions[s * (states + 2)], 2, -0.5f);
  return std::make_shared<HmmSet>(HmmParameters{kPhones,
                                                states,
                                                0,
                                                {true, false, false, false},
                                                contexts,
                                                senones,
                                                std::vector(kHmms, 0),
                                                transitions});
}

namespace {

constexpr SearchOptions kUnpruned = {-kImpossible, 1 << 20, 1};

// The best score of two words of two phones each, between silences.
double viterbi(const HmmSet& hmms, const std::vector<int>& phones, const Frames& table) {
  std::vector<int> senones;
  for (int i = 0; i < 4; ++i) {
    const int hmm = hmms.hmm(i % 2 ? Position::kEnd : Position::kBegin, phones[i],
                             i ? phones[i - 1] : 0, i < 3 ? phones[i + 1] : 0);
    senones.insert(senones.end(), hmms.senones(hmm), hmms.senones(hmm) + hmms.states());
  }
  std::vector<double> scores(1 + senones.size(), kImpossible);
  for (int t = 0; t < table.frames(); ++t) {
    scores[0] = t ? kImpossible : 0;
    for (size_t s = senones.size(); s > 0; --s) {
      scores[s] = std::max(scores[s], scores[s - 1]) + at(table, senones[s - 1], t) - 0.5;
    }
  }
  return scores.back();
}

void test_every_pair_of_words_is_ranked(int states, int frames) {
  const auto hmms = random_hmms(states);
  const std::vector<std::vector<int>> words = {{1, 2}, {2, 3}, {3, 1}, {3, 3}};
  WordGraph pairs = {{}, 2};
  for (int i = 0; i < 8; ++i) pairs.arcs.push_back({i / 4, i / 4 + 1, words[i % 4], 0, i % 4});
  const Frames table = random_frames(kHmms * states, frames, -9, 0);
  TableScorer scorer(table);
  const Decoding found =
      search(Graph(hmms, pairs), scorer, 0, frames, {kUnpruned.beam, kUnpruned.max_active, 20});
  check(found.hypotheses.size() == (frames < 4 * states ? 0 : 16));
  check(std::ranges::is_sorted(found.hypotheses, std::greater(), &Hypothesis::score));
  for (const auto& [labels, score] : found.hypotheses) {
    const std::vector<int>&first = words[labels.at(0)], &second = words[labels.at(1)];
    check_near(score, viterbi(*hmms, {first[0], first[1], second[0], second[1]}, table), 1e-5);
  }
}

WordGraph random_graph() {
  WordGraph words = {{}, random_below(4)};
  for (int i = 0; i < 12; ++i) {
    WordArc arc = {random_below(4), random_below(4), std::vector<int>(random_below(4)),
                   random_values(1, -5, 1)[0], random_below(4) - 1};
    for (int& phone : arc.phones) phone = random_below(kPhones);
    if (!arc.phones.empty() || arc.from < arc.to) words.arcs.push_back(arc);
  }
  return words;
}

void test_any_beam_covers_the_frames(const WordGraph& words, int states, int frames) {
  const Graph graph(random_hmms(states), words);
  const Frames table = random_frames(kHmms * states, 1 + frames, -9, 0);
  TableScorer scorer(table);
  const Decoding best = search(graph, scorer, 1, 1 + frames, kUnpruned);
  for (const SearchOptions& options : {SearchOptions{0, 1, 1}, {5, 4, 3}, {50, 99, 2}}) {
    const Decoding found = search(graph, scorer, 1, 1 + frames, options);
    check(found.hypotheses.empty() == best.hypotheses.empty());
    if (found.hypotheses.empty()) continue;
    check(found.hypotheses[0].score <= best.hypotheses[0].score + 1e-3 * (1 + frames));
    int reached = 1;
    for (const Segment& segment : found.segments) {
      check(segment.start == reached && segment.end >= reached + states);
      check(segment.phone == words.arcs.at(segment.word_arc).phones.at(segment.position));
      reached = segment.end;
    }
    check(reached == 1 + frames);
  }
}

}  // namespace

void test_search() {
  for (int states = 1; states <= 5; ++states) {
    for (int frames : kFrameCounts) test_every_pair_of_words_is_ranked(states, frames);
    for (int frames = 0; frames < 34; ++frames) {
      test_any_beam_covers_the_frames(random_graph(), states, frames);
    }
  }
  // Long enough for old traces to be collected.
  const WordGraph loop = {{{0, 0, {1}, 0, 1}, {0, 0, {2, 3}, 0, 2}, {0, 0, {0}, 0, kNone}}, 0};
  test_any_beam_covers_the_frames(loop, 1, 12000);
}

}  // namespace elocute::testing
