// Boersma's (1993) method on the band under 2 kHz: the peaks of each frame's autocorrelation,
// divided by the window's own, are candidates, and the cheapest path through them is the pitch.
#include "engine/frontend/pitch.h"

#include <array>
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

constexpr double kPi = std::numbers::pi;
constexpr int kDecimation = 4, kTaps = 24;
constexpr int kRate = kProsodyRate / kDecimation, kHop = kProsodyShift / kDecimation;
constexpr int kLength = 4 * kHop, kFftSize = 256;
constexpr int kFirstBin = 3, kBins = 110;  // 47 to 1,750 Hz: no rumble, and little aliasing
constexpr float kPowerGain = kFftSize / 2 * kLength * 3 / 8;  // of the taper and the transform

// The cosine transform gives the autocorrelation at any lag, so lags are finer than samples.
constexpr int kLagRate = 8000, kFirstLag = 11, kLags = 114;
constexpr float kLowest = 65, kHighest = 650;

constexpr float kNoPower = 1e-12f;  // stands for digital silence

constexpr int kCandidates = 5;  // per frame; the first is "unvoiced"
constexpr float kWeakest = 0.3f, kVoicing = 0.5f;
constexpr float kSilence = 0.04f;                       // of the loudest voiced frame's amplitude
constexpr float kVoicedShare = 0.5f, kHissCost = 0.5f;  // of the power in the low band
constexpr float kOctaveCost = 0.015f, kJumpCost = 0.35f, kSwitchCost = 0.14f;

struct Tables {
  FftPlan plan{kFftSize};
  std::array<float, kTaps> low_pass;
  std::array<float, kLength> taper;
  std::vector<float> cosines;  // [1 + kLags, kBins]; the first row is lag 0

  Tables() {
    for (int i = 0; i < kTaps; ++i) {
      const double x = (i - (kTaps - 1) / 2.0) * 2 * kPi * 1600 / kProsodyRate;
      const double hamming = 0.54 - 0.46 * std::cos(2 * kPi * (i + 0.5) / kTaps);
      low_pass[i] = static_cast<float>(0.2 * hamming * std::sin(x) / x);
    }
    for (int i = 0; i < kLength; ++i) {
      taper[i] = static_cast<float>(0.5 - 0.5 * std::cos(2 * kPi * (i + 0.5) / kLength));
    }
    for (int row = 0; row <= kLags; ++row) {
      const double lag = row ? (kFirstLag + row - 1.0) * kRate / kLagRate : 0;
      const double share = lag / kLength, turn = 2 * kPi * share;
      const double of_taper = (1 - share) * (2 + std::cos(turn)) / 3 + std::sin(turn) / (2 * kPi);
      for (int bin = kFirstBin; bin < kFirstBin + kBins; ++bin) {
        cosines.push_back(static_cast<float>(std::cos(2 * kPi * bin * lag / kFftSize) / of_taper));
      }
    }
  }
};

struct Candidates {
  float octaves[kCandidates] = {};  // above kLowest
  float strength[kCandidates] = {};
  int count = 1;
  float amplitude = 0;  // root mean square of the low band
};

// Several running sums let the compiler vectorise the loop.
float hop_variance(const float* hop) {
  constexpr int kChains = 4;
  float sums[kChains] = {}, squares[kChains] = {};
  for (const float* at = hop; at < hop + kProsodyShift; at += kChains) {
#pragma GCC unroll 1
    for (int chain = 0; chain < kChains; ++chain) {
      const float step = at[chain] - hop[0];
      sums[chain] += step;
      squares[chain] += step * step;
    }
  }
  const float mean = std::reduce(sums, sums + kChains) / kProsodyShift;
  return std::abs(std::reduce(squares, squares + kChains) / kProsodyShift - mean * mean);
}

// The low band as [kHop, hops], and each hop's power in the whole band, without a DC offset.
Frames decimate(const Tables& tables, std::span<const float> samples, std::vector<float>& power) {
  constexpr int kMargin = (kTaps - kDecimation) / 2, kSpan = kProsodyShift + 2 * kMargin;
  Frames low(kHop, prosody_frames(samples.size()));
  power.resize(low.stride());
  std::vector<Lanes> in(kSpan), out(kHop);
  std::array<float, kBlock * kProsodyShift + 2 * kMargin> padded;
  for (int block = 0; block < low.blocks(); ++block) {
    checkpoint();
    const ptrdiff_t start = ptrdiff_t{block} * kBlock * kProsodyShift - kMargin;
    const bool inside = start >= 0 && start + padded.size() <= samples.size();
    for (ptrdiff_t i = 0; !inside && i < std::ssize(padded); ++i) {
      padded[i] = samples[std::clamp<ptrdiff_t>(start + i, 0, std::ssize(samples) - 1)];
    }
    const float* hops = inside ? &samples[start] : padded.data();
    for (int lane = 0; lane < kBlock; ++lane) {
      const float variance = hop_variance(hops + kMargin + lane * kProsodyShift);
      require(variance < 1e26f, "a sample is out of range");
      power[block * kBlock + lane] = variance;
    }
    const float* rows[kBlock];
    for (int lane = 0; lane < kBlock; ++lane) rows[lane] = hops + lane * kProsodyShift;
    kernels().interleave(rows, kSpan, 1, in.data());
    for (int i = 0; i < kHop; ++i) {
      kernels().affine(tables.low_pass.data(), nullptr, 1, kTaps, &in[i * kDecimation], &out[i]);
    }
    low.write_block(block, out.data());
  }
  return low;
}

void offer(Candidates& frame, float octaves, float strength) {
  int place = frame.count;
  if (place < kCandidates) {
    ++frame.count;
  } else {
    place = static_cast<int>(std::min_element(frame.strength + 1, std::end(frame.strength)) -
                             frame.strength);
    if (strength <= frame.strength[place]) return;
  }
  frame.octaves[place] = octaves;
  frame.strength[place] = strength;
}

void offer_peak(const Lanes* correlation, int row, int lane, Candidates& frame) {
  const float here = correlation[row].at[lane];
  const float rise = here - correlation[row - 1].at[lane];
  const float fall = here - correlation[row + 1].at[lane];
  const float offset = 0.5f * (rise - fall) / (rise + fall);
  const float height = (here + 0.25f * (rise - fall) * offset) / correlation[0].at[lane];
  const float hertz = kLagRate / (static_cast<float>(kFirstLag + row - 1) + offset);
  if (hertz < kLowest || hertz > kHighest) return;
  const float octaves = std::log2(hertz / kLowest);
  offer(frame, octaves, std::min(height, 1 / height) + kOctaveCost * octaves);
}

// `correlation` is [1 + kLags]. Peaks are few, so they are marked as bits, without a branch per
// lag.
void pick_peaks(const Lanes* correlation, std::span<Candidates> frames) {
  const Lanes& energy = correlation[0];
  for (int first = 2; first < kLags; first += 32) {
    uint32_t peaks[kBlock] = {};
    for (int row = first; row < std::min(first + 32, kLags); ++row) {
      const uint32_t bit = 1u << (row - first);
#pragma GCC unroll 1  // or the compiler vectorises across lags, with shuffles
      for (int lane = 0; lane < kBlock; ++lane) {
        const float here = correlation[row].at[lane];
        const uint32_t is_peak = (here > correlation[row - 1].at[lane]) &
                                 (here >= correlation[row + 1].at[lane]) &
                                 (here > kWeakest * energy.at[lane] + 1e-20f);
        peaks[lane] |= -is_peak & bit;
      }
    }
    for (int lane = 0; lane < std::ssize(frames); ++lane) {
      for (uint32_t left = peaks[lane]; left; left &= left - 1) {
        offer_peak(correlation, first + std::countr_zero(left), lane, frames[lane]);
      }
    }
  }
  for (size_t lane = 0; lane < frames.size(); ++lane) {
    frames[lane].amplitude = std::sqrt(energy.at[lane] / kPowerGain);
  }
}

std::vector<Candidates> find_candidates(const Tables& tables, const Frames& low) {
  std::vector<Candidates> frames(low.frames());
  std::vector<Lanes> window(1 + kLength), scratch(kFftSize), power(kFftSize / 2 + 1),
      correlation(1 + kLags);
  const Window shape = {&tables.plan, kFftSize, tables.taper.data(), kLength, 0, true};
  for (int first = 0; first < low.frames(); first += kBlock) {
    checkpoint();
    for (int i = 0; i < kLength; ++i) {
      const int place = i + kHop / 2;  // from the start of the hop two before the frame's own
      low.read(place % kHop, first + place / kHop - 2, window[1 + i]);
    }
    kernels().power_spectrum(shape, window.data(), scratch.data(), power.data());
    kernels().affine(tables.cosines.data(), nullptr, 1 + kLags, kBins, &power[kFirstBin],
                     correlation.data());
    pick_peaks(correlation.data(),
               std::span(frames).subspan(first, std::min(kBlock, low.frames() - first)));
  }
  return frames;
}

// Quiet frames lean towards "unvoiced", and so does hiss, whose `power` lies above the low band.
// Loud is what stays loud and periodic for 50 ms, so that a knock does not silence the speech.
void weigh_unvoiced(std::vector<Candidates>& frames, std::span<const float> power) {
  float loudest = 0, recent[5] = {};
  for (size_t t = 0; t < frames.size(); ++t) {
    const bool periodic = std::ranges::max(frames[t].strength) > kVoicing;
    recent[t % std::size(recent)] = periodic ? frames[t].amplitude : 0;
    loudest = std::max(loudest, std::ranges::min(recent));
  }
  for (size_t t = 0; t < frames.size(); ++t) {
    Candidates& frame = frames[t];
    const float share = frame.amplitude * frame.amplitude / (power[t] + 1e-20f);
    const float level = loudest > 0 ? frame.amplitude / loudest : 0;
    frame.strength[0] = kVoicing + std::max(0.f, 2 - level * (1 + kVoicing) / kSilence) +
                        kHissCost * std::max(0.f, 1 - share / kVoicedShare);
  }
}

std::vector<float> best_path(const std::vector<Candidates>& frames) {
  std::vector<std::array<uint8_t, kCandidates>> from(frames.size());
  std::array<float, kCandidates> totals = {}, next = {};
  const Candidates start;
  for (size_t t = 0; t < frames.size(); ++t) {
    if (t % 256 == 0) checkpoint();
    const Candidates &now = frames[t], &before = t ? frames[t - 1] : start;
    for (int j = 0; j < now.count; ++j) {
      float best = totals[0] - (j ? kSwitchCost : 0);
      int source = 0;
      for (int i = 1; i < before.count; ++i) {
        const float cost =
            j ? kJumpCost * std::abs(now.octaves[j] - before.octaves[i]) : kSwitchCost;
        source = totals[i] - cost > best ? i : source;
        best = std::max(best, totals[i] - cost);
      }
      from[t][j] = static_cast<uint8_t>(source);
      next[j] = best + now.strength[j];
    }
    for (int j = 0; j < now.count; ++j) totals[j] = next[j] - next[0];  // keeps them small
  }
  std::vector<float> hertz(frames.size());
  auto chosen =
      std::max_element(totals.begin(), totals.begin() + frames.back().count) - totals.begin();
  for (size_t t = frames.size(); t-- > 0; chosen = from[t][chosen]) {
    if (chosen) hertz[t] = kLowest * std::exp2(frames[t].octaves[chosen]);
  }
  return hertz;
}

}  // namespace

PitchTrack track_pitch(std::span<const float> samples, int skipped) {
  const InStage stage(Stage::kPitch);
  require(!samples.empty(), "the recording is empty");
  require(0 <= skipped && skipped < prosody_frames(samples.size()), "no frame is left to track");
  samples = samples.subspan(static_cast<size_t>(skipped) * kProsodyShift);
  static const Tables tables;
  std::vector<float> power;
  std::vector<Candidates> frames = find_candidates(tables, decimate(tables, samples, power));
  weigh_unvoiced(frames, power);
  PitchTrack track = {best_path(frames), std::vector<float>(frames.size())};
  for (size_t t = 0, last = frames.size() - 1; t <= last; ++t) {
    const float smooth = (power[t ? t - 1 : 0] + 2 * power[t] + power[std::min(t + 1, last)]) / 4;
    track.energy[t] = 10 * std::log10(smooth + kNoPower);
  }
  track.hertz.insert(track.hertz.begin(), skipped, 0);
  track.energy.insert(track.energy.begin(), skipped, 10 * std::log10(kNoPower));
  return track;
}

}  // namespace elocute
