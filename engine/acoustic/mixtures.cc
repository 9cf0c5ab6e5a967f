// Scores mixtures as matrix products over a block of frames.
#include "engine/acoustic/mixtures.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/simd/kernels.h"
#include "engine/stage.h"

namespace elocute {

MixtureModel::MixtureModel(const MixtureParameters& parameters)
    : stream_widths_(parameters.stream_widths),
      codebook_of_senone_(parameters.codebook_of_senone),
      gaussians_(parameters.gaussians),
      dimension_(std::accumulate(stream_widths_.begin(), stream_widths_.end(), 0)),
      weights_(parameters.weights.begin(), parameters.weights.end()) {
  const auto positive = [](auto value) { return value > 0; };
  require(gaussians_ > 0 && dimension_ > 0 && std::ranges::all_of(stream_widths_, positive),
          "a mixture needs Gaussians and dimensions");
  const size_t codebook_size = static_cast<size_t>(gaussians_) * dimension_;
  const size_t codebooks = parameters.means.size() / codebook_size;
  require(parameters.means.size() == codebooks * codebook_size &&
              parameters.variances.size() == parameters.means.size(),
          "the means and the variances do not fill the same codebooks");
  require(weights_.size() == codebook_of_senone_.size() * stream_widths_.size() * gaussians_,
          "the mixture weights do not match the senones and the Gaussians");
  require(std::ranges::all_of(weights_, positive), "a mixture weight is not positive");

  senones_in_codebook_.resize(codebooks);
  for (int codebook : codebook_of_senone_) {
    require(static_cast<size_t>(codebook) < codebooks, "a senone names a missing codebook");
    ++senones_in_codebook_[codebook];
  }

  coefficients_.resize(2 * parameters.means.size());
  size_t first = 0;
  for (size_t codebook = 0; codebook < codebooks; ++codebook) {
    for (int width : stream_widths_) {
      for (int gaussian = 0; gaussian < gaussians_; ++gaussian, first += width) {
        double constant = 0;
        for (int d = 0; d < width; ++d) {
          const double mean = parameters.means[first + d];
          const double variance = parameters.variances[first + d];
          coefficients_[2 * first + d] = static_cast<float>(mean / variance);
          coefficients_[2 * first + width + d] = static_cast<float>(-0.5 / variance);
          constant -= 0.5 * (std::log(2 * std::numbers::pi * variance) + mean * mean / variance);
        }
        constants_.push_back(static_cast<float>(constant));
        require(std::isfinite(constants_.back()), "a mean or a variance is out of range");
      }
    }
  }
}

MixtureScorer::MixtureScorer(const MixtureModel& model, const Frames& features)
    : model_(model),
      features_(features),
      moments_(2 * model.dimension_),
      kept_(model.senones_in_codebook_.size()) {
  require(features.rows() == model.dimension_, "the features do not match the model's dimension");
}

void MixtureScorer::start_block(int block) {
  block_ = block;
  for (int codebook : kept_codebooks_) kept_[codebook] = nullptr;
  kept_codebooks_.clear();
  int first = 0;
  for (int width : model_.stream_widths_) {
    for (int d = 0; d < width; ++d) {
      Lanes &x = moments_[2 * first + d], &square = moments_[2 * first + width + d];
      features_.read(first + d, block * kBlock, x);
      for (int i = 0; i < kBlock; ++i) square.at[i] = x.at[i] * x.at[i];
    }
    first += width;
  }
}

const Lanes* MixtureScorer::densities(int codebook) {
  if (kept_[codebook]) return kept_[codebook];
  const size_t gaussians = model_.gaussians_, streams = model_.stream_widths_.size();
  if (buffers_.size() == kept_codebooks_.size()) {
    buffers_.emplace_back(new Lanes[streams * (1 + gaussians)]);
  }
  Lanes* const buffer = buffers_[kept_codebooks_.size()].get();
  // A codebook of one senone is not asked for again, so its buffer is reused while still in cache.
  if (model_.senones_in_codebook_[codebook] > 1) {
    kept_[codebook] = buffer;
    kept_codebooks_.push_back(codebook);
  }

  const Kernels& simd = kernels();
  const float* coefficients = &model_.coefficients_[codebook * gaussians * moments_.size()];
  const float* constants = &model_.constants_[codebook * streams * gaussians];
  const Lanes* moments = moments_.data();
  Lanes* peak = buffer;
  for (int width : model_.stream_widths_) {
    simd.affine(coefficients, constants, model_.gaussians_, 2 * width, moments, peak + 1);
    simd.exponentiate(peak + 1, model_.gaussians_, *peak);
    coefficients += gaussians * 2 * width;
    constants += gaussians;
    moments += 2 * width;
    peak += 1 + gaussians;
  }
  return buffer;
}

void MixtureScorer::score(int block, int senone, Lanes& out) {
  const InStage stage(Stage::kMixtures);
  if (block != block_) start_block(block);
  const size_t gaussians = model_.gaussians_, streams = model_.stream_widths_.size();
  const Lanes* peak = densities(model_.codebook_of_senone_[senone]);
  out = {};
  for (size_t stream = 0; stream < streams; ++stream, peak += 1 + gaussians) {
    const float* weights = &model_.weights_[(senone * streams + stream) * gaussians];
    kernels().add_log_sum(weights, peak + 1, model_.gaussians_, *peak, out);
  }
}

int MixtureScorer::senones_per_pass() const {
  constexpr int kCachedFloats = 80'000;  // well inside any second-level cache
  if (model_.codebooks() < senones()) return senones();
  return 1 + kCachedFloats / (2 * model_.dimension_) / model_.gaussians_;
}

void MixtureScorer::shares(int block, int senone, Lanes* out) {
  if (block != block_) start_block(block);
  const size_t gaussians = model_.gaussians_, streams = model_.stream_widths_.size();
  const Lanes* peak = densities(model_.codebook_of_senone_[senone]);
  const float* weights = &model_.weights_[senone * streams * gaussians];
  for (size_t stream = 0; stream < streams; ++stream, peak += 1 + gaussians) {
    Lanes scale;
    kernels().affine(weights, nullptr, 1, model_.gaussians_, peak + 1, &scale);
    for (float& sum : scale.at) sum = 1 / sum;
    for (size_t gaussian = 1; gaussian <= gaussians; ++gaussian) {
      const float weight = *weights++;
      Lanes share = peak[gaussian];
      for (int i = 0; i < kBlock; ++i) share.at[i] *= weight * scale.at[i];
      *out++ = share;
    }
  }
}

}  // namespace elocute
