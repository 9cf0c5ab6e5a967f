// Measures a recording's peaks, clipping, noise and bandwidth.
#include "engine/frontend/levels.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>

#include "engine/checkpoint.h"
#include "engine/simd/fft.h"
#include "engine/simd/kernels.h"
#include "engine/stage.h"

namespace elocute {
namespace {

constexpr float kDigitalSilence = 1e-8f;  // relative to the loudest frame
constexpr int kFewestSounding = 16, kTrebleFrames = 8;

struct Sums {
  float values = 0, squares = 0, steps = 0;  // the last of the squared steps between neighbours
};

// Several running sums of each kind let the compiler vectorise the loop.
Sums sums_of(const float* x, int width) {
  constexpr int kChains = 4;
  float values[kChains] = {}, squares[kChains] = {}, steps[kChains] = {};
  const auto add = [&](int chain, float value, float next) {
    values[chain] += value;
    squares[chain] += value * value;
    steps[chain] += (next - value) * (next - value);
  };
  ptrdiff_t i = 0;
  for (; i + kChains < width; i += kChains) {
#pragma GCC unroll 1
    for (int chain = 0; chain < kChains; ++chain) add(chain, x[i + chain], x[i + chain + 1]);
  }
  for (; i < width; ++i) add(0, x[i], x[i + (i + 1 < width)]);
  const auto total = [](const float* chains) { return std::reduce(chains, chains + kChains); };
  return {total(values), total(squares), total(steps)};
}

// `frames` are numbers, and at most a block.
float share_above(double edge, const float* samples, int width, std::span<const int> frames) {
  const int size = width + width % 2;  // the kernel takes only even sizes
  const FftPlan plan(size);
  std::vector<float> taper(width);
  std::vector<Lanes> in(1 + width), scratch(size), power(size / 2 + 1);
  for (int i = 0; i < width; ++i) {
    taper[i] = 0.5f - 0.5f * std::cos(2 * std::numbers::pi_v<float> * i / width);
    for (size_t lane = 0; lane < frames.size(); ++lane) {
      in[1 + i].at[lane] = samples[ptrdiff_t{frames[lane]} * width + i];
    }
  }
  kernels().power_spectrum({&plan, size, taper.data(), width, 0, false}, in.data(), scratch.data(),
                           power.data());
  float above = 0, all = 0;
  for (int bin = 2; bin <= size / 2; ++bin) {  // the two lowest hold the offset
    const float sum = std::reduce(power[bin].at, power[bin].at + kBlock);
    all += sum;
    if (bin + 1 > edge * size) above += sum;
  }
  return all > 0 ? above / all : 1;
}

}  // namespace

float peak_of(std::span<const float> samples) {
  const InStage stage(Stage::kFrontEnd);
  int32_t peak = 0;  // without their sign, floats sort as their bits do, and NaN comes last
  for (float sample : samples) peak = std::max(peak, std::bit_cast<int32_t>(sample) & INT32_MAX);
  return std::bit_cast<float>(peak);
}

int count_reaching(std::span<const float> samples, float magnitude) {
  const InStage stage(Stage::kFrontEnd);
  int count = 0;
  for (float sample : samples) count += std::abs(sample) >= magnitude;
  return count;
}

int count_staying_at(std::span<const float> samples, float magnitude) {
  const InStage stage(Stage::kFrontEnd);
  int count = 0;
  for (size_t i = 1; i < samples.size(); ++i) {
    count += (std::abs(samples[i]) == magnitude) & (std::abs(samples[i - 1]) == magnitude);
  }
  return count;
}

Quality measure_quality(std::span<const float> samples, int width, double edge) {
  const InStage stage(Stage::kFrontEnd);
  require(0 < width && width <= std::ssize(samples), "a frame must fit the recording");
  const int count = static_cast<int>(samples.size() / width);
  std::vector<float> power(count), richness(count);
  for (int t = 0; t < count; ++t) {
    if (t % 256 == 0) checkpoint();
    const auto [sum, energy, treble] = sums_of(&samples[static_cast<size_t>(t) * width], width);
    require(energy < 1e30f, "a sample is out of range");
    power[t] = (energy - sum * sum / width) / width;
    richness[t] = treble * (treble / (energy + 1e-20f));  // prefers a hiss to a loud vowel
  }
  const auto ranked = [&power](int rank) {
    std::ranges::nth_element(power, power.begin() + rank);
    return power[rank];
  };
  // Padding and noise gates leave digital silence, which says nothing about the noise.
  const float silence = kDigitalSilence * std::ranges::max(power);
  const int sounding =
      static_cast<int>(std::ranges::count_if(power, [=](float value) { return value > silence; }));
  // Pauses can fill most of a recording, so the level of its speech is read near the top.
  const float level = ranked(count - 1 - sounding / 50);
  if (sounding < kFewestSounding) return {level, {}, {}};
  std::vector<int> frames(count);
  std::iota(frames.begin(), frames.end(), 0);
  std::ranges::nth_element(frames, frames.begin() + kTrebleFrames, std::greater(),
                           [&](int t) { return richness[t]; });
  return {level, ranked(count - sounding + sounding / 20),
          share_above(edge, samples.data(), width, std::span(frames).first(kTrebleFrames))};
}

}  // namespace elocute
