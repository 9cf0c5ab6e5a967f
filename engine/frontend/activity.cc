// Speech is what rises above the local background and comes near the recording's loud parts.
#include "engine/frontend/activity.h"

#include <cmath>

#include "engine/checkpoint.h"
#include "engine/frames.h"

namespace elocute {
namespace {

constexpr int kBackgroundReach = 60;  // frames; speech dips at least once in twice this
constexpr float kQuietest = 1e-20f;

// Energy of the differenced samples, which ignores hum and a DC offset.
float hop_energy(std::span<const float> samples, size_t start, size_t count) {
  const size_t stop = std::min(samples.size(), start + count + 1);
  float sums[kBlock] = {}, total = 0;
  size_t at = start + 1;
  for (; at + kBlock <= stop; at += kBlock) {
    for (int i = 0; i < kBlock; ++i) {
      const float step = samples[at + i] - samples[at + i - 1];
      sums[i] += step * step;
    }
  }
  for (; at < stop; ++at)
    total += (samples[at] - samples[at - 1]) * (samples[at] - samples[at - 1]);
  for (float sum : sums) total += sum;
  return total / static_cast<float>(count);
}

std::vector<float> negated(std::vector<float> values) {
  for (float& value : values) value = -value;
  return values;
}

float ramp(float value, float from, float to) {
  return std::clamp((value - from) / (to - from), 0.f, 1.f);
}

}  // namespace

std::vector<float> dilate(const std::vector<float>& values, int reach) {
  std::vector<float> wide = values, narrow;
  const int last = static_cast<int>(values.size()) - 1;
  for (int covered = 0; covered < reach;) {
    const int step = std::min(covered + 1, reach - covered);
    narrow = wide;
    for (int t = 0; t <= last; ++t) {
      wide[t] =
          std::max({narrow[std::max(t - step, 0)], narrow[t], narrow[std::min(t + step, last)]});
    }
    covered += step;
  }
  return wide;
}

Activity find_activity(std::span<const float> samples, int frames, int shift) {
  require(frames > 0, "the recording is empty");
  std::vector<float> energy(frames), decibels(frames);
  for (int t = 0; t < frames; ++t) {
    if (t % 256 == 0) checkpoint();
    energy[t] = hop_energy(samples, static_cast<size_t>(t) * shift, shift);
    require(std::isfinite(energy[t]), "a sample is out of range");
  }
  for (int t = 0; t < frames; ++t) {
    const float sum = energy[t] + energy[std::min(t + 1, frames - 1)];
    decibels[t] = 10 * std::log10(sum / 2 + kQuietest);
  }

  // A morphological opening: it removes peaks but keeps a long stretch of noise at its own height.
  const std::vector<float> background =
      dilate(negated(dilate(negated(decibels), kBackgroundReach)), kBackgroundReach);
  std::vector<float> raised;
  for (int t = 0; t < frames; ++t) {
    if (decibels[t] > background[t] + 10) raised.push_back(decibels[t]);
  }
  if (raised.size() < 5) raised = decibels;
  const auto loud = raised.begin() + raised.size() * 85 / 100;
  std::ranges::nth_element(raised, loud);

  Activity activity = {*loud, decibels, std::vector<float>(frames)};
  for (int t = 0; t < frames; ++t) {
    activity.loudness[t] -= activity.level;
    activity.speech[t] =
        ramp(decibels[t] - background[t], 5, 10) * ramp(activity.loudness[t], -30, -18);
  }
  return activity;
}

}  // namespace elocute
