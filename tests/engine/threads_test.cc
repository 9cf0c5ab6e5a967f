// Threads that share every model get what one thread gets, from samples to rival scores.
#include <thread>

#include "engine/acoustic/joint.h"
#include "engine/acoustic/rivals.h"
#include "engine/frontend/observe.h"
#include "engine/search/search.h"
#include "tests/engine/native.h"

namespace elocute::testing {
namespace {

constexpr int kStates = 3, kThreads = 4;
constexpr int kSenones = kHmms * kStates, kBaseStates = kPhones * kStates;

struct Models {
  const FrontEnd front_end{front_end_options()};
  const ObserveOptions normalisation = {
      std::make_shared<MixtureModel>(RandomMixtures({13}, 4, 1, 1).parameters), 1, {}, 0};
  const MixtureModel mixtures{RandomMixtures({13, 13, 13}, 8, kPhones, kSenones).parameters};
  const Network network{
      {random_layer(25, 8, {{}, {}, 3, 1, 2, 1, true, false}), random_layer(8, kBaseStates, {})}};
  const Graph graph{random_hmms(kStates),
                    {{{0, 0, {1, 2}, -1, 0}, {0, 0, {2}, -1, 1}, {0, 0, {0}, 0, kNone}}, 0}};
  JointOptions joint = {{}, kStates, 0, kPhones - 1};

  Models() {
    for (int s = 0; s < kSenones; ++s) joint.base_state.push_back(s % kBaseStates);
  }

  std::vector<float> score(const std::vector<float>& samples) const {
    const Observation seen = observe(front_end, samples, normalisation);
    MixtureScorer first(mixtures, seen.features);
    NetworkScorer second(network, seen.log_energies);
    JointScorer both(first, second, joint);
    const Decoding found = search(graph, both, 0, both.frames(), {200, 100, 3});
    check(found.hypotheses.size() == 3);
    std::vector<int> phones, bounds = {0};
    for (const Segment& segment : found.segments) {
      phones.push_back(segment.phone);
      bounds.push_back(segment.end);
    }
    std::vector<float> scores =
        rival_scores(both.mixture_ratios(), kStates, {phones, bounds}, 4, std::vector{0});
    for (const Hypothesis& hypothesis : found.hypotheses) scores.push_back(hypothesis.score);
    return scores;
  }
};

}  // namespace

void test_threads() {
  const Models models;
  std::vector<float> recordings[kThreads], results[kThreads];
  for (int i = 0; i < kThreads; ++i) {
    recordings[i] = random_values(5000 + 1500 * i);
    for (int k = 2000; k < 4000; ++k) recordings[i][k] *= 100;
  }
  {
    std::vector<std::jthread> threads;
    for (int i = 0; i < kThreads; ++i) {
      threads.emplace_back([&, i] { results[i] = models.score(recordings[i]); });
    }
  }
  for (int i = 0; i < kThreads; ++i) check(results[i] == models.score(recordings[i]));
}

}  // namespace elocute::testing
