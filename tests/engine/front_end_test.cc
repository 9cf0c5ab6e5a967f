// The front end on recordings that end at every kind of edge.
#include <numbers>

#include "engine/frontend/observe.h"
#include "tests/engine/native.h"

namespace elocute::testing {

FrontEndOptions front_end_options() {
  FrontEndOptions options;
  options.remove_noise = true;
  for (int i = 0; i < 13 * 25; ++i) {
    options.cosines.push_back(0.3f * std::cos(std::numbers::pi / 25 * (i / 25) * (i % 25 + 0.5)));
  }
  for (Derivative derivative : {Derivative::kNone, Derivative::kDelta, Derivative::kDoubleDelta}) {
    for (int cepstrum = 0; cepstrum < 13; ++cepstrum) {
      options.layout.emplace_back(cepstrum, derivative);
    }
  }
  return options;
}

namespace {

// Triangles of height 1 that overlap by half add up to 1, so they keep all of a tone's power.
void test_filters_keep_the_power_of_a_tone(float warp) {
  FrontEndOptions options = front_end_options();
  options.spectrum.unit_area = false;
  options.spectrum.preemphasis = 0;
  std::vector<float> tone(4000);
  for (int i = 0; i < 4000; ++i) tone[i] = std::sin(0.8f * i);
  const Frames energies = FrontEnd(options).mel_energies(tone, {.gain = 2, .warp = warp});
  const double mean_square_of_hamming = 0.54 * 0.54 + 0.46 * 0.46 / 2;
  for (int t = 0; t + 1 < energies.frames(); ++t) {
    double total = 0;
    for (int r = 0; r < energies.rows(); ++r) total += at(energies, r, t);
    check_near(total, 256 * 410 * 2 * mean_square_of_hamming, 0.01);  // Parseval's theorem
  }
}

void test_cepstra_and_derivatives(int frames) {
  const FrontEnd front_end(front_end_options());
  const Frames logs = random_frames(25, frames);
  const Frames features = front_end.features(front_end.cepstra(logs));
  for (int r = 0; r < 13; ++r) {
    const auto c = [&](int t) {
      double sum = 0;
      for (int k = 0; k < 25; ++k) sum += front_end.options().cosines[r * 25 + k] * at(logs, k, t);
      return sum;
    };
    for (int t = 0; t < frames; ++t) {
      check_near(at(features, r, t), c(t));
      check_near(at(features, 13 + r, t), c(t + 2) - c(t - 2));
      check_near(at(features, 26 + r, t), c(t + 3) - c(t - 1) - c(t + 1) + c(t - 3));
    }
  }
}

void test_observation_ignores_gain(int count, int frames) {
  FrontEndOptions model = front_end_options();
  model.unit_variance = model.spectrum.double_width = count % 2;
  model.projection = random_values(5 * 39);
  const FrontEnd front_end(model);
  const ObserveOptions options = {
      std::make_shared<MixtureModel>(RandomMixtures({13}, 5, 1, 1).parameters), 1,
      random_values(25), 10};
  std::vector<float> samples = random_values(count);
  for (int i = count / 2; i < count; ++i) samples[i] /= 100;
  const Observation loud = observe(front_end, samples, options);
  for (float& sample : samples) sample /= 64;
  const Observation soft = observe(front_end, samples, options);
  check(loud.features.rows() == 5 && loud.features.frames() == frames);
  check_near(soft.warp, loud.warp, 1e-3);
  for (int t = 0; t < frames; ++t) {
    for (int r = 0; r < 5; ++r) {
      check(std::isfinite(at(loud.features, r, t)));
      // A single sample has no level to measure.
      if (count > 1) check_near(at(soft.features, r, t), at(loud.features, r, t), 0.02);
    }
  }
}

}  // namespace

void test_front_end() {
  for (float warp : {0.5f, 1.f, 2.f}) test_filters_keep_the_power_of_a_tone(warp);
  for (int frames : kFrameCounts) test_cepstra_and_derivatives(frames);
  const std::pair<int, int> lengths[] = {{1, 1},     {409, 1},   {410, 2},
                                         {2809, 16}, {2810, 17}, {16000, 99}};
  for (const auto& [count, frames] : lengths) test_observation_ignores_gain(count, frames);
}

}  // namespace elocute::testing
