// The diagonal Gaussians of one stream, in codebooks that are each one matrix product.
#pragma once

#include "engine/simd/pairs.h"

namespace elocute {

// Each codebook is [gaussians, width], and starts `stride` values after the one before.
struct StreamView {
  const float *means, *variances;
  size_t codebooks, stride;
  int gaussians, width;
};

// A log density is linear in z and z^2. The features z are standardised, and what all the Gaussians
// have in common is taken out of the product, so that its terms are small and lose few digits.
// Immutable, so one serves every thread.
class Gaussians {
 public:
  // What every codebook needs of a block of frames.
  struct Moments {
    std::vector<Lanes> terms;  // per feature: z, then -z^2 / 2
    std::vector<Lanes> pairs;  // the same, quantised
    Lanes common;
  };

  // With `quantise`, the products are of 16-bit integers, and a log density is typically within
  // 0.001 of the formula. A codebook with a very narrow Gaussian stays in floats.
  Gaussians(const StreamView& view, bool quantise);

  void read(const Frames& features, int first_row, int block, Moments& moments) const;
  // `out` is [1 + gaussians]: the peak log density, then each density over that peak.
  void evaluate(size_t codebook, const Moments& moments, Lanes* out) const;

 private:
  struct Feature {
    float centre, scale;  // z = (x - centre) * scale
    float precision;      // of the average Gaussian, in z
  };
  static Feature describe(const StreamView& view, int feature);
  void add_gaussian(const float* means, const float* variances);

  int gaussians_;
  PairShape shape_;
  std::vector<Feature> features_;
  std::vector<float> coefficients_, constants_;  // [codebooks, gaussians, 2 * width], and per row
  std::vector<Lanes> panels_;
  std::vector<int> first_panel_;  // per codebook; kNone where it stays in floats
};

}  // namespace elocute
