// Turns samples into the features that an acoustic model was trained on.
#pragma once

#include "engine/frontend/spectrum.h"

namespace elocute {

enum class Derivative {
  kNone,
  kDelta,       // c[t+2] - c[t-2]
  kLongDelta,   // c[t+4] - c[t-4]
  kDoubleDelta  // the delta at t+1 less the delta at t-1
};

struct FrontEndOptions {
  SpectrumOptions spectrum;
  bool remove_noise = false;
  std::vector<float> cosines;  // [cepstra, filters], with the lifter folded in
  bool remove_mean = true, unit_variance = false;
  std::vector<std::pair<int, Derivative>> layout;  // per feature: a cepstrum and its derivative
  std::vector<float> projection;                   // [outputs, features], or empty
};

// What is done to a recording before its energies are taken.
struct Conditioning {
  float gain = 32768;  // models expect the scale of 16-bit samples
  float warp = 1;
  float floor = 0;  // added to each mel energy
};

// Immutable, so one serves every thread. Each step's result is [rows, frames].
class FrontEnd {
 public:
  explicit FrontEnd(FrontEndOptions options);
  const FrontEndOptions& options() const { return options_; }
  const Spectrum& spectrum() const { return spectrum_; }

  Frames mel_energies(std::span<const float> samples, const Conditioning& conditioning) const;
  // Suppresses noise first, if the model asks for it.
  Frames log_energies(Frames energies) const;
  Frames cepstra(const Frames& log_energies) const;
  // Adds the derivatives and applies the model's projection.
  Frames features(const Frames& cepstra) const;

 private:
  FrontEndOptions options_;
  Spectrum spectrum_;
};

Frames logarithm(Frames energies);

// Each row's mean, with a weight per frame.
std::vector<float> row_means(const Frames& values, std::span<const float> weights);
void subtract_from_rows(Frames& values, std::span<const float> means);

}  // namespace elocute
