// Windows the frames and builds the mel filters.
// Framing and filter shapes as Sphinx models are trained with.
#include "engine/frontend/spectrum.h"

#include <bit>
#include <cmath>
#include <numbers>

#include "engine/simd/fft.h"

namespace elocute {
namespace {

double to_mel(double hertz) { return 2595 * std::log10(1 + hertz / 700); }
double to_hertz(double mel) { return 700 * (std::pow(10, mel / 2595) - 1); }

// Scales frequencies up to a knee, then bends so that the Nyquist frequency stays where it is.
double warped(double hertz, double warp, double nyquist) {
  const double knee = 0.8 * nyquist / std::max(warp, 1.0);
  if (hertz <= knee) return hertz * warp;
  return knee * warp + (hertz - knee) * (nyquist - knee * warp) / (nyquist - knee);
}

}  // namespace

Spectrum::Spectrum(const SpectrumOptions& options) : options_(options) {
  require(options.sample_rate > 0 && 0 < options.shift && options.shift <= options.length,
          "the frame shift must be positive and no longer than the window");
  require(options.length > 1 && options.length <= options.fft_size && 16 <= options.fft_size &&
              options.fft_size <= 16384 && std::has_single_bit<unsigned>(options.fft_size),
          "the FFT size must be a power of two from 16 to 16384 that holds the window");
  require(0 <= options.lowest && options.lowest < options.highest &&
              options.highest <= options.sample_rate / 2.f + 1,
          "the filters must lie between 0 and half the sample rate");
  require(0 < options.filters && options.filters <= bins(), "the filter count is out of range");
  require(std::abs(options.preemphasis) <= 1, "the pre-emphasis is out of range");
  zeros_.resize(1 + options.length);
  plan_ = std::make_shared<FftPlan>(options.fft_size);
  for (int i = 0; i < options.length; ++i) {
    const double hamming = 0.54 - 0.46 * std::cos(2 * std::numbers::pi * i / (options.length - 1));
    taper_.push_back(static_cast<float>(hamming));
  }
}

int Spectrum::frame_count(size_t samples) const {
  if (samples < static_cast<size_t>(options_.length)) return samples > 0;
  return static_cast<int>((samples - options_.length) / options_.shift) + 2;
}

void Spectrum::compute(std::span<const float> samples, std::span<const int> frames, float gain,
                       std::vector<Lanes>& scratch, Lanes* power) const {
  const int length = options_.length;
  scratch.resize(1 + length + options_.fft_size);
  const auto start_of = [&](size_t lane) { return size_t(frames[lane]) * options_.shift; };
  const auto whole = [&](size_t lane) {
    return lane < frames.size() && start_of(lane) > 0 && start_of(lane) + length <= samples.size();
  };
  const float* rows[kBlock];
  for (size_t lane = 0; lane < kBlock; ++lane) {
    rows[lane] = whole(lane) ? &samples[start_of(lane) - 1] : zeros_.data();
  }
  kernels().interleave(rows, 1 + length, gain, scratch.data());
  for (size_t lane = 0; lane < frames.size(); ++lane) {
    if (whole(lane)) continue;
    Lanes* frame = scratch.data() + 1;
    const ptrdiff_t start = start_of(lane), present = std::ssize(samples) - start;
    for (int i = start ? -1 : 0; i < length; ++i) {
      // The padding must be zero after pre-emphasis, so it decays at that filter's rate.
      frame[i].at[lane] =
          i < present ? gain * samples[start + i] : options_.preemphasis * frame[i - 1].at[lane];
    }
  }
  const Window window = {plan_.get(), options_.fft_size,    taper_.data(),
                         length,      options_.preemphasis, options_.remove_dc};
  kernels().power_spectrum(window, scratch.data(), scratch.data() + 1 + length, power);
}

FilterBank::FilterBank(const SpectrumOptions& options, float warp) {
  require(0.5f <= warp && warp <= 2, "the warp must be between 0.5 and 2");
  const double bin_width = static_cast<double>(options.sample_rate) / options.fft_size;
  const double lowest = to_mel(options.lowest);
  const double step = (to_mel(options.highest) - lowest) / (options.filters + 1);
  const int reach = options.double_width ? 2 : 1;
  std::vector<double> corners;
  for (int i = 1 - reach; i <= options.filters + reach; ++i) {
    double hertz = to_hertz(lowest + i * step);
    if (options.round_filters) hertz = std::round(hertz / bin_width) * bin_width;
    corners.push_back(warped(hertz, warp, options.sample_rate / 2.0));
  }
  for (int i = 0; i < options.filters; ++i) {
    const double left = corners[i], centre = corners[i + reach], right = corners[i + 2 * reach];
    require(left < centre && centre < right, "the filters are narrower than an FFT bin");
    const double height = options.unit_area ? 2 / (right - left) : 1;
    Filter filter = {std::max(0, static_cast<int>(std::ceil(left / bin_width))), 0,
                     static_cast<int>(weights_.size())};
    for (int bin = filter.first_bin; bin * bin_width < right && bin < options.fft_size / 2; ++bin) {
      const double rise = (bin * bin_width - left) / (centre - left);
      const double fall = (right - bin * bin_width) / (right - centre);
      weights_.push_back(static_cast<float>(height * std::max(0.0, std::min(rise, fall))));
      ++filter.bins;
    }
    filters_.push_back(filter);
  }
}

void FilterBank::apply(const Lanes* power, Lanes* energies) const {
  for (const Filter& filter : filters_) {
    kernels().affine(weights_.data() + filter.first_weight, nullptr, 1, filter.bins,
                     power + filter.first_bin, energies++);
  }
}

}  // namespace elocute
