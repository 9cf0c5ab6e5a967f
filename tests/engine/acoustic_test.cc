// The scorers against their scalar formulas.
#include <numbers>
#include <numeric>

#include "engine/acoustic/joint.h"
#include "engine/acoustic/rivals.h"
#include "tests/engine/native.h"

namespace elocute::testing {

RandomMixtures::RandomMixtures(std::vector<int> widths, int gaussians, int codebooks, int senones)
    : means(random_values(codebooks * gaussians * std::reduce(widths.begin(), widths.end()))),
      variances(random_values(means.size(), 0.5f, 2)),
      weights(random_values(senones * widths.size() * gaussians, 1e-7f, 1)),
      parameters{widths, gaussians, means, variances, weights, {}} {
  for (int s = 0; s < senones; ++s) parameters.codebook_of_senone.push_back(s % codebooks);
}

Layer random_layer(int inputs, int outputs, Layer shape) {
  shape.weights = random_values(outputs * inputs / shape.groups * shape.taps);
  shape.bias = random_values(outputs);
  return shape;
}

namespace {

void test_mixtures(int frames, int gaussians, int codebooks) {
  constexpr int kSenones = 5, kDimension = 4;
  const std::vector<int> widths = {3, 1};
  const RandomMixtures given(widths, gaussians, codebooks, kSenones);
  const MixtureModel model(given.parameters);
  const Frames features = random_frames(kDimension, frames, -3, 3);
  MixtureScorer scorer(model, features);
  const Frames scores = score_all(scorer, kSenones);
  for (int i = 0; i < kSenones * frames; ++i) {
    const int senone = i / frames, t = i % frames;
    int next = senone % codebooks * gaussians * kDimension, weight = senone * 2 * gaussians;
    double likelihood = 1;
    for (int first = 0; int width : widths) {
      double sum = 0;
      for (int gaussian = 0; gaussian < gaussians; ++gaussian) {
        double term = given.weights[weight++];
        for (int d = first; d < first + width; ++d, ++next) {
          const double gap = at(features, d, t) - given.means[next], spread = given.variances[next];
          term *= std::exp(-gap * gap / (2 * spread)) / std::sqrt(2 * std::numbers::pi * spread);
        }
        sum += term;
      }
      likelihood *= sum;
      first += width;
    }
    check_near(at(scores, senone, t), std::log(likelihood));
  }
}

void test_network(int frames, int stride, int groups) {
  constexpr int kWidth = 6;
  const Layer layer =
      random_layer(kWidth, kWidth, {{}, {}, 3, 4, stride, groups, true, stride == 1});
  const Frames input = random_frames(kWidth, frames);
  const NetworkScorer scorer(Network({layer}), input);
  const int share = kWidth / groups;
  for (int t = 0; t < frames; ++t) {
    const int centre = t / stride * stride;
    double logits[kWidth], total = 0;
    for (int r = 0; r < kWidth; ++r) {
      double sum = layer.bias[r];
      for (int k = 0; k < share * 3; ++k) {
        sum += layer.weights[r * share * 3 + k] *
               at(input, r / share * share + k / 3, centre + 4 * (k % 3 - 1));
      }
      logits[r] = std::max(sum, 0.0) + (layer.residual ? at(input, r, centre) : 0);
      total += std::exp(logits[r]);
    }
    for (int r = 0; r < kWidth; ++r) {
      check_near(at(scorer.posteriors(), r, t), logits[r] - std::log(total));
    }
  }
}

// Three phones of one state: silence, speech and garbage. The fourth senone refines the speech.
void test_joint(int frames) {
  const Frames first = random_frames(4, frames, -9, 0), second = random_frames(3, frames);
  TableScorer mixtures(first), network(second);
  const JointOptions options = {{0, 1, 2, 1}, 1, 0, 2, 0.5f, 2, -5, 1};
  JointScorer joint(mixtures, network, options);
  const Frames scores = score_all(joint, 4);
  for (int t = 0; t < frames; ++t) {
    const auto ratio = [t](const Frames& table, int row) {
      const double best = std::max({at(table, 0, t), at(table, 1, t), at(table, 2, t)});
      return std::max(at(table, row, t) - best, -5.0);
    };
    for (int s : {0, 1, 3}) {
      check_near(at(scores, s, t), ratio(first, s) / 2 + 2 * ratio(second, options.base_state[s]));
    }
    check_near(at(scores, 2, t), 2 * std::max(ratio(second, 1), ratio(second, 2)) - 1);
    check_near(at(joint.mixture_ratios(), 1, t), ratio(first, 1));
  }
}

// With one state and no slack, a rival's score is a plain sum. With all the slack there is, a
// phone and its neighbours can do no worse than they did when aligned.
void test_rivals(int frames) {
  const Frames table = random_frames(3, frames + 2);
  const std::vector<int> phones = {2, 0, 1}, bounds = {0, 1, frames + 1, frames + 2},
                         places = {0, 1, 2};
  const auto sum = [&](int row, int i) {
    return std::reduce(table.row(row) + bounds[i], table.row(row) + bounds[i + 1], 0.0);
  };
  const std::vector<float> tight = rival_scores(table, 1, {phones, bounds}, 0, places);
  for (int i = 0; i < 12; ++i) check_near(tight[i], i % 4 < 3 ? sum(i % 4, i / 4) : kImpossible);
  const std::vector<float> loose =
      rival_scores(table, 1, {phones, bounds}, std::numeric_limits<int>::max(), places);
  check(loose[4] + 1e-4 >= sum(2, 0) + sum(0, 1) + sum(1, 2));
}

}  // namespace

void test_acoustics() {
  for (int frames : kFrameCounts) {
    for (int codebooks : {1, 3, 5}) {
      for (int gaussians : {1, 13}) test_mixtures(frames, gaussians, codebooks);
    }
    for (int stride : {1, 2, 3}) {
      for (int groups : {1, 2, 6}) test_network(frames, stride, groups);
    }
    test_joint(frames);
    test_rivals(frames);
  }
}

}  // namespace elocute::testing
