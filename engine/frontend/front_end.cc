// The steps from samples to features.
#include "engine/frontend/front_end.h"

#include <numeric>

#include "engine/checkpoint.h"
#include "engine/frontend/denoise.h"

namespace elocute {
namespace {

constexpr float kLogFloor = 1e-4f;

Frames multiply(const std::vector<float>& matrix, const Frames& input) {
  Frames output(static_cast<int>(matrix.size()) / input.rows(), input.frames());
  std::vector<Lanes> in(input.rows()), out(output.rows());
  for (int block = 0; block < input.blocks(); ++block) {
    input.read_block(block, in.data());
    kernels().affine(matrix.data(), nullptr, output.rows(), input.rows(), in.data(), out.data());
    output.write_block(block, out.data());
  }
  return output;
}

struct Tap {
  int offset;
  float sign;
};

std::span<const Tap> taps_of(Derivative derivative) {
  static constexpr Tap kNone[] = {{0, 1}}, kDelta[] = {{2, 1}, {-2, -1}};
  static constexpr Tap kLong[] = {{4, 1}, {-4, -1}};
  static constexpr Tap kDouble[] = {{3, 1}, {-1, -1}, {1, -1}, {-3, 1}};
  static constexpr std::span<const Tap> kAll[] = {kNone, kDelta, kLong, kDouble};
  return kAll[static_cast<int>(derivative)];
}

}  // namespace

FrontEnd::FrontEnd(FrontEndOptions options)
    : options_(std::move(options)), spectrum_(options_.spectrum) {
  const int filters = options_.spectrum.filters;
  require(!options_.cosines.empty() && options_.cosines.size() % filters == 0,
          "the cosine transform does not match the filters");
  require(!options_.layout.empty() && options_.projection.size() % options_.layout.size() == 0,
          "the feature transform does not match the features");
  for (const auto& [cepstrum, derivative] : options_.layout) {
    require(static_cast<size_t>(cepstrum) < options_.cosines.size() / filters,
            "a feature names a missing cepstrum");
  }
  FilterBank(options_.spectrum, 1);  // throws now, rather than at the first recording
}

Frames FrontEnd::mel_energies(std::span<const float> samples,
                              const Conditioning& conditioning) const {
  const FilterBank bank(options_.spectrum, conditioning.warp);
  Frames energies(options_.spectrum.filters, spectrum_.frame_count(samples.size()));
  std::vector<Lanes> scratch, power(spectrum_.bins()), mel(energies.rows());
  int frames[kBlock];
  for (int block = 0; block < energies.blocks(); ++block) {
    checkpoint();
    std::iota(frames, frames + kBlock, block * kBlock);
    const size_t count = std::min(kBlock, energies.frames() - frames[0]);
    spectrum_.compute(samples, {frames, count}, conditioning.gain, scratch, power.data());
    bank.apply(power.data(), mel.data());
    for (Lanes& lanes : mel) {
      for (float& energy : lanes.at) energy += conditioning.floor;
    }
    energies.write_block(block, mel.data());
  }
  return energies;
}

Frames FrontEnd::log_energies(Frames energies) const {
  if (options_.remove_noise) suppress_noise(energies);
  return logarithm(std::move(energies));
}

Frames FrontEnd::cepstra(const Frames& log_energies) const {
  require(log_energies.rows() == options_.spectrum.filters, "expected one row per filter");
  return multiply(options_.cosines, log_energies);
}

Frames FrontEnd::features(const Frames& cepstra) const {
  Frames features(static_cast<int>(options_.layout.size()), cepstra.frames());
  for (int r = 0; r < features.rows(); ++r) {
    checkpoint();
    const auto [cepstrum, derivative] = options_.layout[r];
    require(cepstrum < cepstra.rows(), "too few cepstra");
    for (const Tap tap : taps_of(derivative)) {
      for (int first = 0; first < cepstra.frames(); first += kBlock) {
        Lanes term;
        cepstra.read(cepstrum, first + tap.offset, term);
        float* sum = features.row(r) + first;
        for (int i = 0; i < kBlock; ++i) sum[i] += tap.sign * term.at[i];
      }
    }
  }
  if (options_.projection.empty()) return features;
  return multiply(options_.projection, features);
}

Frames logarithm(Frames energies) {
  std::vector<Lanes> values(energies.rows());
  for (int block = 0; block < energies.blocks(); ++block) {
    energies.read_block(block, values.data());
    kernels().logarithm(values.data(), energies.rows(), kLogFloor);
    energies.write_block(block, values.data());
  }
  return energies;
}

std::vector<float> row_means(const Frames& values, std::span<const float> weights) {
  const double total = std::reduce(weights.begin(), weights.end(), 0.0);
  std::vector<float> means;
  for (int r = 0; r < values.rows(); ++r) {
    const double sum = std::transform_reduce(weights.begin(), weights.end(), values.row(r), 0.0);
    means.push_back(static_cast<float>(sum / total));
  }
  return means;
}

void subtract_from_rows(Frames& values, std::span<const float> means) {
  for (int r = 0; r < values.rows(); ++r) {
    float* row = values.row(r);
    const float mean = means[r];
    for (int t = 0; t < values.frames(); ++t) row[t] -= mean;
  }
}

}  // namespace elocute
