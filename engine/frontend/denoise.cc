// Tracks each filter's noise, and turns the filter down where it holds little else.
// The constants are part of the features' definition: the models were trained with them.
#include "engine/frontend/denoise.h"

#include "engine/checkpoint.h"

namespace elocute {
namespace {

constexpr float kLargestGain = 20, kPowerMemory = 0.7f, kPeakDecay = 0.85f, kMaskedShare = 0.2f;
constexpr int kNeighbours = 4;  // on each side, over which the gain is averaged

// Falls quickly and rises slowly, so that it follows the valleys of its input.
inline float follow_valleys(float envelope, float value) {
  return envelope + std::min(0.005f * (value - envelope), 0.5f * (value - envelope));
}

// The recursion runs over time, so here the vector lanes are filters.
struct Tracker {
  Lanes power, noise, floor, peak;

  Lanes gains(const Lanes& energy) {
    Lanes gain;
    for (int i = 0; i < kBlock; ++i) {
      power.at[i] = kPowerMemory * power.at[i] + (1 - kPowerMemory) * energy.at[i] + 1e-20f;
      noise.at[i] = follow_valleys(noise.at[i], power.at[i]);
      const float signal = std::max(power.at[i] - noise.at[i], 1.f);
      floor.at[i] = follow_valleys(floor.at[i], signal);
      const float decayed = kPeakDecay * peak.at[i], masked = kMaskedShare * decayed;
      const float audible = signal < kPeakDecay * decayed ? masked : signal;
      peak.at[i] = std::max(decayed, signal);
      const float ratio = std::max(audible, floor.at[i]) / power.at[i];
      gain.at[i] = std::min(std::max(ratio, 1 / kLargestGain), kLargestGain);
    }
    return gain;
  }
};

// Replaces a block of energies by their gains, for up to sixteen filters from `first` on.
void track(Tracker& tracker, int block, Lanes* first, int filters) {
  for (int t = 0; t < kBlock; ++t) {
    Lanes energy = {};
    for (int i = 0; i < filters; ++i) energy.at[i] = first[i].at[t];
    if (block == 0 && t == 0) {
      tracker.power = energy;
      for (int i = 0; i < kBlock; ++i) tracker.noise.at[i] = energy.at[i] / kLargestGain;
      tracker.floor = tracker.noise;
    }
    const Lanes gain = tracker.gains(energy);
    for (int i = 0; i < filters; ++i) first[i].at[t] = gain.at[i];
  }
}

}  // namespace

void suppress_noise(Frames& energies) {
  const int filters = energies.rows();
  std::vector<Tracker> trackers((filters + kBlock - 1) / kBlock);
  std::vector<Lanes> gains(filters);
  for (int block = 0; block < energies.blocks(); ++block) {
    checkpoint();
    energies.read_block(block, gains.data());
    for (int first = 0; first < filters; first += kBlock) {
      track(trackers[first / kBlock], block, &gains[first], std::min(kBlock, filters - first));
    }
    for (int filter = 0; filter < filters; ++filter) {
      const int low = std::max(0, filter - kNeighbours);
      const int high = std::min(filters, filter + kNeighbours + 1);
      Lanes sum = {};
      for (int other = low; other < high; ++other) {
        for (int i = 0; i < kBlock; ++i) sum.at[i] += gains[other].at[i];
      }
      float* energy = energies.row(filter) + block * kBlock;
      for (int i = 0; i < kBlock; ++i) energy[i] *= sum.at[i] / static_cast<float>(high - low);
    }
  }
}

}  // namespace elocute
