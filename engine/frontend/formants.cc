// The autocorrelation comes from the spectrum under the ceiling (Makhoul's selective linear
// prediction), so no resampling is needed. The formants are the roots of the predictor.
#include "engine/frontend/formants.h"

#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "engine/checkpoint.h"
#include "engine/frontend/pitch.h"
#include "engine/frontend/spectrum.h"

namespace elocute {
namespace {

constexpr int kOrder = 10, kWindowLength = 3 * kProsodyShift, kSpectrumSize = 512;
constexpr double kEdge = 90;     // hertz; a root this near either end only shapes the slope
constexpr double kWidest = 900;  // hertz of bandwidth

using Polynomial = std::array<double, kOrder + 1>;
using Complex = std::complex<double>;
using Roots = std::array<Complex, kOrder>;

// Levinson's recursion. The coefficients run from the highest power down.
Polynomial predictor(const Polynomial& correlation) {
  Polynomial now = {1};
  double error = correlation[0] * (1 + 1e-6);  // a trace of noise keeps a pure tone stable
  for (int order = 1; order <= kOrder && error > 0; ++order) {
    double sum = 0;
    for (int i = 0; i < order; ++i) sum += now[i] * correlation[order - i];
    const double reflection = -sum / error;
    const Polynomial before = now;
    for (int i = 1; i <= order; ++i) now[i] += reflection * before[order - i];
    error *= 1 - reflection * reflection;
  }
  return now;
}

// The Durand-Kerner iteration, from the roots given. Returns whether it settled.
bool refine(const Polynomial& polynomial, Roots& roots) {
  // Off the axis of symmetry, two real roots can become a pair, and a pair two real roots.
  for (Complex& root : roots) root *= Complex(1, 0.01);
  for (int round = 0; round < 60; ++round) {
    double moved = 0;
    for (int i = 0; i < kOrder; ++i) {
      Complex value = 1, others = 1;
      for (int k = 0; k < kOrder; ++k) {
        value = value * roots[i] + polynomial[k + 1];
        if (k != i) others *= roots[i] - roots[k];
      }
      const Complex step = value * std::conj(others) / (std::norm(others) + 1e-200);
      roots[i] -= step;
      moved += std::norm(step);
    }
    if (moved < 1e-8) return true;
  }
  return false;
}

Roots spread_roots() {
  Roots roots;
  for (int i = 0; i < kOrder; ++i)
    roots[i] = std::polar(0.9, 2 * std::numbers::pi * (i + 0.4) / kOrder);
  return roots;
}

void write_formants(const Roots& roots, double ceiling, float* hertz, float* bandwidths) {
  std::array<std::pair<double, double>, kOrder> found;
  int count = 0;
  for (const Complex& root : roots) {
    if (root.imag() <= 0) continue;
    const double centre = std::arg(root) * ceiling / std::numbers::pi;
    const double width = -std::log(std::norm(root)) * ceiling / std::numbers::pi;
    if (kEdge < centre && centre < ceiling - kEdge && width < kWidest) {
      found[count++] = {centre, width};
    }
  }
  for (int i = 0; i < std::min(count, kFormants); ++i) {
    std::swap(found[i], *std::min_element(found.begin() + i, found.begin() + count));
    hertz[i] = static_cast<float>(found[i].first);
    bandwidths[i] = static_cast<float>(found[i].second);
  }
}

}  // namespace

FormantTrack track_formants(std::span<const float> samples, float ceiling) {
  require(!samples.empty(), "the recording is empty");
  require(3000 <= ceiling && ceiling <= kProsodyRate / 2, "the ceiling is out of range");
  const Spectrum spectrum({.length = kWindowLength, .fft_size = kSpectrumSize, .remove_dc = true});
  const int top = static_cast<int>(std::lround(ceiling * kSpectrumSize / kProsodyRate));
  std::vector<float> cosines;
  for (int lag = 0; lag <= kOrder; ++lag) {
    for (int bin = 0; bin <= top; ++bin) {
      const double weight = bin == 0 || bin == top ? 0.5 : 1;
      cosines.push_back(static_cast<float>(weight * std::cos(std::numbers::pi * bin * lag / top)));
    }
  }

  const int frames = prosody_frames(samples.size());
  const std::vector<float> zeros(static_cast<size_t>(frames) * kFormants);
  FormantTrack track = {zeros, zeros};
  std::vector<Lanes> scratch, power(spectrum.bins()), lags(kOrder + 1);
  Roots roots = spread_roots();
  for (int first = 0; first < frames; first += kBlock) {
    checkpoint();
    const int count = std::min(kBlock, frames - first);
    int starts[kBlock];  // a window of three shifts is centred on the second
    for (int lane = 0; lane < count; ++lane) starts[lane] = std::max(first + lane - 1, 0);
    spectrum.compute(samples, std::span(starts, count), 1, scratch, power.data());
    kernels().affine(cosines.data(), nullptr, kOrder + 1, top + 1, power.data(), lags.data());
    for (int lane = 0; lane < count; ++lane) {
      Polynomial correlation;
      for (int lag = 0; lag <= kOrder; ++lag) correlation[lag] = lags[lag].at[lane];
      if (!(correlation[0] > 1e-9)) continue;
      // Each frame starts from the last one's roots, which are seldom far off.
      if (refine(predictor(correlation), roots)) {
        const size_t at = static_cast<size_t>(first + lane) * kFormants;
        write_formants(roots, static_cast<double>(top) * kProsodyRate / kSpectrumSize,
                       &track.hertz[at], &track.bandwidths[at]);
      } else {
        roots = spread_roots();
      }
    }
  }
  return track;
}

}  // namespace elocute
