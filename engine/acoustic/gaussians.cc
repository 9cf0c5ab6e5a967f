// Turns means and variances into coefficients, and multiplies them with a block of frames.
#include "engine/acoustic/gaussians.h"

#include <cmath>
#include <numbers>

#include "engine/index.h"
#include "engine/simd/kernels.h"

namespace elocute {
namespace {

constexpr int kFeaturesPerRun = 13;         // so few that each integer can use all its 16 bits
constexpr float kLargestCoefficient = 200;  // past it, a log density could be 0.01 out
constexpr int kFewestQuantised = 8;         // Gaussians; fewer would leave their panel mostly empty

}  // namespace

Gaussians::Gaussians(const StreamView& view, bool quantise)
    : gaussians_(view.gaussians),
      shape_{view.width, kFeaturesPerRun},
      first_panel_(view.codebooks, kNone) {
  for (int feature = 0; feature < view.width; ++feature) {
    features_.push_back(describe(view, feature));
  }
  quantise = quantise && gaussians_ >= kFewestQuantised && kernels().affine_of_pairs;
  const size_t size = static_cast<size_t>(gaussians_) * view.width;
  coefficients_.reserve(2 * size * view.codebooks);
  if (quantise)
    panels_.reserve((gaussians_ + kBlock - 1) / kBlock * shape_.size() * view.codebooks);
  for (size_t codebook = 0; codebook < view.codebooks; ++codebook) {
    const size_t first = codebook * view.stride;
    for (size_t at = first; at < first + size; at += view.width) {
      add_gaussian(view.means + at, view.variances + at);
    }
    const auto matrix = std::span(coefficients_).last(2 * size);
    const auto small = [](float value) { return std::abs(value) < kLargestCoefficient; };
    if (quantise && std::ranges::all_of(matrix, small)) {
      first_panel_[codebook] = static_cast<int>(panels_.size());
      add_panels(shape_, matrix, gaussians_, panels_);
    }
  }
}

// An even sample of the codebooks is enough: these numbers change only the rounding.
Gaussians::Feature Gaussians::describe(const StreamView& view, int feature) {
  double count = 0, means = 0, squares = 0, variances = 0;
  for (size_t codebook = 0; codebook < view.codebooks; codebook += 1 + view.codebooks / 100) {
    for (int gaussian = 0; gaussian < view.gaussians; ++gaussian, ++count) {
      const size_t at = codebook * view.stride + gaussian * view.width + feature;
      means += view.means[at];
      squares += 1.0 * view.means[at] * view.means[at];
      variances += view.variances[at];
    }
  }
  const double centre = means / count, within = variances / count;
  const double total = within + std::max(squares / count - centre * centre, 0.0);
  require(within > 0 && total / within < 1e30, "a mean or a variance is out of range");
  return {static_cast<float>(centre), static_cast<float>(1 / std::sqrt(total)),
          static_cast<float>(total / within)};
}

void Gaussians::add_gaussian(const float* means, const float* variances) {
  double constant = 0;
  for (const auto [centre, scale, usual] : features_) {
    const double variance = *variances++, mean = (1.0 * *means++ - centre) * scale;
    const double precision = 1 / (variance * scale * scale);
    coefficients_.push_back(static_cast<float>(mean * precision));
    coefficients_.push_back(static_cast<float>(precision - usual));
    constant -= 0.5 * (std::log(2 * std::numbers::pi * variance) + mean * mean * precision);
  }
  constants_.push_back(static_cast<float>(constant));
  require(std::isfinite(constants_.back()), "a mean or a variance is out of range");
}

void Gaussians::read(const Frames& features, int first_row, int block, Moments& moments) const {
  moments.terms.resize(2 * features_.size());
  Lanes *term = moments.terms.data(), common = {};
  for (const auto [centre, scale, precision] : features_) {
    Lanes z, square;
    features.read(first_row++, block * kBlock, z);
    for (int i = 0; i < kBlock; ++i) {
      z.at[i] = (z.at[i] - centre) * scale;
      square.at[i] = -0.5f * z.at[i] * z.at[i];
      common.at[i] += precision * square.at[i];
    }
    *term++ = z;
    *term++ = square;
  }
  moments.common = common;
  if (panels_.empty()) return;
  moments.pairs.resize(shape_.size());
  pair_up(shape_, moments.terms.data(), moments.pairs.data());
}

void Gaussians::evaluate(size_t codebook, const Moments& moments, Lanes* out) const {
  const Kernels& simd = kernels();
  const size_t row = codebook * gaussians_;
  if (const int panel = first_panel_[codebook]; panel != kNone) {
    simd.affine_of_pairs(&panels_[panel], &constants_[row], gaussians_, shape_,
                         moments.pairs.data(), out + 1);
  } else {
    simd.affine(&coefficients_[row * moments.terms.size()], &constants_[row], gaussians_,
                2 * shape_.pairs, moments.terms.data(), out + 1);
  }
  simd.exponentiate(out, gaussians_);
  const Lanes common = moments.common;
  for (int i = 0; i < kBlock; ++i) out->at[i] += common.at[i];
}

}  // namespace elocute
