// A codebook's moments over a block are a matrix product: [gaussians, frames] by [frames, moments].
#include "engine/train/statistics.h"

#include <numeric>

#include "engine/checkpoint.h"
#include "engine/simd/kernels.h"

namespace elocute {
namespace {

constexpr float kLeastShare = 1e-6f;  // keeps the products clear of denormal numbers

int tiles_of(int width) { return (2 * width + kBlock - 1) / kBlock; }

}  // namespace

MixtureStatistics::MixtureStatistics(const MixtureModel& model)
    : model_(model),
      counts_(model.stream_widths().size() * model.senones() * model.gaussians()),
      moments_(size_t{2} * model.dimension() * model.codebooks() * model.gaussians()),
      shares_(model.stream_widths().size() * model.gaussians()),
      pooled_(shares_.size()),
      products_(model.gaussians()) {
  for (int width : model.stream_widths()) tiles_.resize(tiles_.size() + tiles_of(width) * kBlock);
}

void MixtureStatistics::add(const Frames& features, const Assignment& assignment) {
  const auto& [frames, senones, weights] = assignment;
  require(senones.size() == frames.size() && weights.size() == frames.size() &&
              std::ranges::is_sorted(frames),
          "expected a senone and a weight for each frame, in the order of the frames");
  for (size_t i = 0; i < frames.size(); ++i) {
    require(0 <= frames[i] && frames[i] < features.frames() && 0 <= senones[i] &&
                senones[i] < model_.senones(),
            "there is no such frame or senone");
  }
  MixtureScorer scorer(model_, features);
  for (size_t i = 0; i < frames.size();) {
    checkpoint();
    const int block = frames[i] / kBlock;
    claims_.clear();
    for (; i < frames.size() && frames[i] / kBlock == block; ++i) {
      auto claim = std::ranges::find(claims_, senones[i], &Claim::senone);
      if (claim == claims_.end()) claim = claims_.insert(claim, {senones[i], {}});
      claim->weights.at[frames[i] % kBlock] += weights[i];
    }
    transpose(features, block);
    add_block(scorer, block);
  }
}

void MixtureStatistics::transpose(const Frames& features, int block) {
  Lanes* tiles = tiles_.data();
  int row = 0;
  for (int width : model_.stream_widths()) {
    for (int d = 0; d < width; ++d) {
      Lanes x;
      features.read(row++, block * kBlock, x);
      const int square = width + d;
      for (int t = 0; t < kBlock; ++t) {
        tiles[d / kBlock * kBlock + t].at[d % kBlock] = x.at[t];
        tiles[square / kBlock * kBlock + t].at[square % kBlock] = x.at[t] * x.at[t];
      }
    }
    tiles += tiles_of(width) * kBlock;
  }
}

// Senones that share a codebook pool their shares, and then take one product.
void MixtureStatistics::add_block(MixtureScorer& scorer, int block) {
  const auto codebook_of = [&](const Claim& claim) { return model_.codebook(claim.senone); };
  for (auto first = claims_.begin(); first != claims_.end();) {
    const int codebook = codebook_of(*first);
    const auto last = std::partition(
        first, claims_.end(), [&](const Claim& claim) { return codebook_of(claim) == codebook; });
    std::ranges::fill(pooled_, Lanes{});
    for (; first != last; ++first) {
      scorer.shares(block, first->senone, shares_.data());
      double* counts = &counts_[first->senone * shares_.size()];
      for (size_t k = 0; k < shares_.size(); ++k) {
        Lanes share = shares_[k];
        for (int t = 0; t < kBlock; ++t) {
          share.at[t] = (share.at[t] > kLeastShare ? share.at[t] : 0) * first->weights.at[t];
          pooled_[k].at[t] += share.at[t];
        }
        counts[k] += std::reduce(share.at, share.at + kBlock);
      }
    }
    add_moments(codebook);
  }
}

void MixtureStatistics::add_moments(int codebook) {
  const int gaussians = model_.gaussians();
  const size_t stride = 2 * model_.dimension();
  double* moments = &moments_[codebook * stride * gaussians];
  const Lanes *tile = tiles_.data(), *shares = pooled_.data();
  for (int width : model_.stream_widths()) {
    for (int done = 0; done < 2 * width; done += kBlock, tile += kBlock) {
      kernels().affine(reinterpret_cast<const float*>(shares), nullptr, gaussians, kBlock, tile,
                       products_.data());
      const int count = std::min(kBlock, 2 * width - done);
      for (int gaussian = 0; gaussian < gaussians; ++gaussian) {
        double* sums = moments + gaussian * stride + done;
        for (int i = 0; i < count; ++i) sums[i] += products_[gaussian].at[i];
      }
    }
    moments += 2 * width;
    shares += gaussians;
  }
}

}  // namespace elocute
