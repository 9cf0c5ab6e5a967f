// Forward-backward and its sums on random graphs and mixtures: every frame is counted once.
#include <numeric>

#include "engine/search/search.h"
#include "engine/train/forward_backward.h"
#include "engine/train/statistics.h"
#include "tests/engine/native.h"

namespace elocute::testing {
namespace {

WordGraph random_sentence() {
  WordGraph words = {{}, 1 + random_below(3)};
  for (int state = 0; state < words.final_state; ++state) {
    words.arcs.push_back({state, state, {0}, -2});
    for (int way = 0; way < 2; ++way) {
      std::vector<int> phones(1 + random_below(3));
      for (int& phone : phones) phone = 1 + random_below(kPhones - 1);
      words.arcs.push_back({state, state + 1, phones});
    }
  }
  return words;
}

void test_pass(int states, int frames, int codebooks, float beam, int max_active) {
  constexpr int kGaussians = 3, kDimension = 10;
  const Graph graph(random_hmms(states), random_sentence());
  const RandomMixtures given({1, 9}, kGaussians, codebooks, kHmms * states);
  const MixtureModel model(given.parameters);
  const Frames features = random_frames(kDimension, frames, -3, 3);
  MixtureScorer scorer(model, features);
  const Occupancy found = forward_backward(graph, scorer, beam, max_active);
  check(found.visits.empty() == (frames < graph.fewest_frames()));
  if (found.visits.empty()) return;
  if (beam == kWidestBeam && max_active > 1) {
    const Decoding best = search(graph, scorer, 0, frames, {kWidestBeam, 1 << 20, 1});
    check(found.log_likelihood > best.hypotheses[0].score - 0.01);
  }

  std::vector<int> times, senones;
  std::vector<float> weights;
  for (const Visit& visit : found.visits) {
    times.push_back(visit.frame);
    senones.push_back(visit.senone);
    weights.push_back(visit.weight);
  }
  MixtureStatistics sums(model);
  sums.add(features, {times, senones, weights});
  check_near(std::reduce(sums.counts().begin(), sums.counts().end()), 2 * frames, 0.02);
  double expected = 0, total = 0;  // of the square of the last feature
  for (int t = 0; t < frames; ++t) expected += std::pow(at(features, kDimension - 1, t), 2);
  for (int i = 1; i <= codebooks * kGaussians; ++i) total += sums.moments()[2 * kDimension * i - 1];
  check_near(total, expected, 0.02);
}

}  // namespace

void test_training() {
  for (int frames : kFrameCounts) {
    for (int states : {1, 3}) {
      test_pass(states, frames, 2, kWidestBeam, 1000);
      test_pass(states, frames, kHmms * states, 0, 1000);
      test_pass(states, frames, 1, kWidestBeam, 1);
    }
  }
}

}  // namespace elocute::testing
