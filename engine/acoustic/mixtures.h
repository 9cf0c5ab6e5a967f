// Gaussian mixtures over shared codebooks: continuous, phonetically tied and semi-continuous.
#pragma once

#include <memory>

#include "engine/acoustic/gaussians.h"
#include "engine/acoustic/state_scorer.h"

namespace elocute {

struct MixtureParameters {
  std::vector<int> stream_widths;  // the streams take the feature rows in order
  int gaussians = 0;               // per codebook and stream
  std::span<const float> means;    // [codebooks, streams, gaussians, stream width]
  std::span<const float> variances;
  std::span<const float> weights;  // [senones, streams, gaussians], all positive
  std::vector<int> codebook_of_senone;
};

// Immutable, so one serves every thread.
class MixtureModel {
 public:
  // See `Gaussians` for `quantise`.
  explicit MixtureModel(const MixtureParameters& parameters, bool quantise = false);
  int senones() const { return static_cast<int>(codebook_of_senone_.size()); }
  int dimension() const { return dimension_; }
  int gaussians() const { return gaussians_; }
  int codebooks() const { return static_cast<int>(senones_in_codebook_.size()); }
  int codebook(int senone) const { return codebook_of_senone_[senone]; }
  const std::vector<int>& stream_widths() const { return stream_widths_; }

 private:
  friend class MixtureScorer;
  std::vector<int> stream_widths_, codebook_of_senone_, senones_in_codebook_;
  int gaussians_, dimension_;
  std::vector<Gaussians> streams_;
  std::vector<float> weights_;
};

// Evaluates a codebook only when a senone needs it, and once per block. The model and the features
// must outlive this.
class MixtureScorer final : public StateScorer {
 public:
  MixtureScorer(const MixtureModel& model, const Frames& features);
  int frames() const override { return features_.frames(); }
  int senones() const override { return model_.senones(); }
  void score(int block, int senone, Lanes& out) override;
  int senones_per_pass() const override;
  // For training: each Gaussian's share of the senone's likelihood, as [streams, gaussians].
  void shares(int block, int senone, Lanes* out);

 private:
  void start_block(int block);
  const Lanes* densities(int codebook);

  const MixtureModel& model_;
  const Frames& features_;
  int block_ = -1;
  std::vector<Gaussians::Moments> moments_;  // per stream
  // A buffer is [streams, 1 + gaussians]: the peak log density, then each density over that peak.
  std::vector<std::unique_ptr<Lanes[]>> buffers_;
  std::vector<const Lanes*> kept_;  // per codebook, for this block
  std::vector<int> kept_codebooks_;
};

}  // namespace elocute
