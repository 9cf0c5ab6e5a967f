// Cuts samples into frames and gives their power spectra and mel filter-bank energies.
#pragma once

#include <memory>
#include <span>

#include "engine/simd/kernels.h"

namespace elocute {

struct SpectrumOptions {
  int sample_rate = 16000;
  int shift = 160, length = 410, fft_size = 512;  // samples
  float preemphasis = 0.97f;
  bool remove_dc = false;
  int filters = 25;
  float lowest = 130, highest = 6800;  // hertz
  bool round_filters = true;           // put the filters' corners on FFT bins
  bool unit_area = true;
  bool double_width = false;
};

// Immutable, so one serves every thread.
class Spectrum {
 public:
  explicit Spectrum(const SpectrumOptions& options);
  const SpectrumOptions& options() const { return options_; }
  int bins() const { return options_.fft_size / 2 + 1; }

  // Every whole frame, and one more, padded with zeros, for the samples left.
  int frame_count(size_t samples) const;

  // The spectra of up to a block of frames, given by number, after scaling the samples by `gain`.
  // `scratch` is only there to be reused. `power` is [bins].
  void compute(std::span<const float> samples, std::span<const int> frames, float gain,
               std::vector<Lanes>& scratch, Lanes* power) const;

 private:
  SpectrumOptions options_;
  std::shared_ptr<const FftPlan> plan_;
  std::vector<float> taper_, zeros_;
};

// Triangular mel filters. A warp above 1 moves them up, to meet a shorter vocal tract.
class FilterBank {
 public:
  FilterBank(const SpectrumOptions& options, float warp);
  void apply(const Lanes* power, Lanes* energies) const;  // [bins] -> [filters]

 private:
  struct Filter {
    int first_bin, bins, first_weight;
  };
  std::vector<Filter> filters_;
  std::vector<float> weights_;
};

}  // namespace elocute
