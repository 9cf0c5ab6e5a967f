// The sums from which Gaussian mixtures are estimated or adapted.
#pragma once

#include "engine/acoustic/mixtures.h"

namespace elocute {

// Item i gives the frame `frames[i]` to the senone `senones[i]`, with the weight `weights[i]`.
struct Assignment {
  std::span<const int> frames;  // in rising order
  std::span<const int> senones;
  std::span<const float> weights;
};

// Belongs to one thread. The model must outlive this.
class MixtureStatistics {
 public:
  explicit MixtureStatistics(const MixtureModel& model);

  // Shares each item among its senone's Gaussians, by their posteriors.
  void add(const Frames& features, const Assignment& assignment);

  const MixtureModel& model() const { return model_; }
  // [senones, streams, gaussians]: the frames that each Gaussian took.
  const std::vector<double>& counts() const { return counts_; }
  // [codebooks, gaussians, 2 * dimension]: per stream, the weighted sums of x and then of x^2.
  const std::vector<double>& moments() const { return moments_; }

 private:
  struct Claim {
    int senone;
    Lanes weights;
  };

  void transpose(const Frames& features, int block);
  void add_block(MixtureScorer& scorer, int block);
  void add_moments(int codebook);

  const MixtureModel& model_;
  std::vector<double> counts_, moments_;
  std::vector<Claim> claims_;           // on the current block
  std::vector<Lanes> shares_, pooled_;  // [streams, gaussians]: of a senone, of its codebook
  // Here the moments run along the lanes: per stream, [tiles of kBlock moments, frames].
  std::vector<Lanes> tiles_, products_;
};

}  // namespace elocute
