// Scores mixtures as matrix products over a block of frames.
#include "engine/acoustic/mixtures.h"

#include <numeric>

#include "engine/simd/kernels.h"
#include "engine/stage.h"

namespace elocute {
namespace {

constexpr float kLightest = 1e-9f;  // weight; a hundredth of the floor that models are given

}  // namespace

MixtureModel::MixtureModel(const MixtureParameters& parameters, bool quantise)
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
  for (float& weight : weights_) weight = std::max(weight, kLightest);

  senones_in_codebook_.resize(codebooks);
  for (int codebook : codebook_of_senone_) {
    require(static_cast<size_t>(codebook) < codebooks, "a senone names a missing codebook");
    ++senones_in_codebook_[codebook];
  }

  require(codebooks > 0, "a mixture needs a codebook");
  size_t first = 0;
  for (int width : stream_widths_) {
    streams_.emplace_back(StreamView{&parameters.means[first], &parameters.variances[first],
                                     codebooks, codebook_size, gaussians_, width},
                          quantise);
    first += static_cast<size_t>(gaussians_) * width;
  }
}

MixtureScorer::MixtureScorer(const MixtureModel& model, const Frames& features)
    : model_(model),
      features_(features),
      moments_(model.streams_.size()),
      kept_(model.senones_in_codebook_.size()) {
  require(features.rows() == model.dimension_, "the features do not match the model's dimension");
}

void MixtureScorer::start_block(int block) {
  block_ = block;
  for (int codebook : kept_codebooks_) kept_[codebook] = nullptr;
  kept_codebooks_.clear();
  int first = 0;
  for (size_t stream = 0; stream < moments_.size(); ++stream) {
    model_.streams_[stream].read(features_, first, block, moments_[stream]);
    first += model_.stream_widths_[stream];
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

  for (size_t stream = 0; stream < streams; ++stream) {
    model_.streams_[stream].evaluate(codebook, moments_[stream], buffer + stream * (1 + gaussians));
  }
  return buffer;
}

void MixtureScorer::score(int block, int senone, Lanes& out) {
  const InStage stage(Stage::kMixtures);
  if (block != block_) start_block(block);
  const int gaussians = model_.gaussians_, streams = static_cast<int>(moments_.size());
  const float* weights = &model_.weights_[static_cast<size_t>(senone) * streams * gaussians];
  kernels().log_mixture(weights, densities(model_.codebook(senone)), streams, gaussians, out);
}

int MixtureScorer::senones_per_pass() const {
  constexpr int kCachedTerms = 160'000;  // as pairs, well inside any second-level cache
  if (model_.codebooks() < senones()) return senones();
  return 1 + kCachedTerms / (2 * model_.dimension_) / model_.gaussians_;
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
