// Chooses a recording's gain, warp and mean, and applies them.
// The warp is chosen without the text, so a wrong prompt cannot bend it and one search is enough.
#include "engine/frontend/observe.h"

#include "engine/stage.h"

#include <cmath>
#include <numeric>

namespace elocute {
namespace {

constexpr float kLevel = 60;      // dB above one 16-bit step, to which speech is brought
constexpr float kFloor = 20;      // about 50 dB below the speech; hides digital silence
constexpr int kHangover = 8;      // frames around speech that count towards the mean
constexpr int kWarpFrames = 128;  // at most, spread over the speech
constexpr int kWarps = 8;
constexpr float kLowestWarp = 0.86f, kWarpStep = 1.07f;

float warp_at(float index) { return kLowestWarp * std::pow(kWarpStep, index); }

std::vector<int> spread_over_speech(const std::vector<float>& speech) {
  std::vector<int> all, picked;
  for (int t = 0; t < std::ssize(speech); ++t) {
    if (speech[t] > 0.5f) all.push_back(t);
  }
  const size_t count = std::min<size_t>(all.size(), kWarpFrames);
  for (size_t i = 0; i < count; ++i) picked.push_back(all[i * all.size() / count]);
  return picked;
}

float choose_warp(const FrontEnd& front_end, std::span<const float> samples, float gain,
                  const std::vector<float>& speech, const MixtureModel& typical_speech) {
  const std::vector<int> frames = spread_over_speech(speech);
  if (frames.empty()) return 1;
  const Spectrum& spectrum = front_end.spectrum();
  Frames energies(spectrum.options().filters, static_cast<int>(frames.size()));
  std::vector<Lanes> scratch, power(energies.blocks() * spectrum.bins()), mel(energies.rows());
  for (int block = 0; block < energies.blocks(); ++block) {
    const auto some = std::span(frames).subspan(block * kBlock);
    spectrum.compute(samples, some.first(std::min<size_t>(kBlock, some.size())), gain, scratch,
                     &power[block * spectrum.bins()]);
  }

  const std::vector<float> even(frames.size(), 1.f);
  float fit[kWarps];
  for (int i = 0; i < kWarps; ++i) {
    const FilterBank bank(spectrum.options(), warp_at(static_cast<float>(i)));
    for (int block = 0; block < energies.blocks(); ++block) {
      bank.apply(&power[block * spectrum.bins()], mel.data());
      kernels().logarithm(mel.data(), energies.rows(), kFloor);
      energies.write_block(block, mel.data());
    }
    Frames cepstra = front_end.cepstra(energies);
    subtract_from_rows(cepstra, row_means(cepstra, even));
    MixtureScorer scorer(typical_speech, cepstra);
    fit[i] = row_means(score_all(scorer, 1), even)[0];
  }

  // A soft maximum: the warp then moves smoothly when the audio changes a little.
  const float best = std::ranges::max(fit);
  float sum = 0, total = 0;
  for (int i = 0; i < kWarps; ++i) {
    const float weight = std::exp(6 * (fit[i] - best));
    sum += weight * static_cast<float>(i);
    total += weight;
  }
  return warp_at(sum / total);
}

void scale_to_unit_variance(Frames& values, std::span<const float> weights) {
  Frames squares = values;
  for (int r = 0; r < values.rows(); ++r) {
    for (int t = 0; t < values.frames(); ++t) squares.row(r)[t] *= values.row(r)[t];
  }
  const std::vector<float> variances = row_means(squares, weights);
  for (int r = 0; r < values.rows(); ++r) {
    for (int t = 0; t < values.frames(); ++t) values.row(r)[t] /= std::sqrt(variances[r] + 1e-6f);
  }
}

}  // namespace

Observation observe(const FrontEnd& front_end, std::span<const float> samples,
                    const ObserveOptions& options) {
  const InStage stage(Stage::kFrontEnd);
  const FrontEndOptions& model = front_end.options();
  require(options.prior_mean.empty() || std::ssize(options.prior_mean) == model.spectrum.filters,
          "the prior mean needs one value per filter");
  Observation seen;
  seen.activity = find_activity(samples, front_end.spectrum().frame_count(samples.size()),
                                model.spectrum.shift);
  // A model that keeps the mean has learnt absolute levels.
  Conditioning conditioning;
  if (model.remove_mean) {
    conditioning.gain = std::pow(10.f, (kLevel - std::max(seen.activity.level, -120.f)) / 20);
    conditioning.floor = kFloor;
  }
  std::vector<float> weights = dilate(seen.activity.speech, kHangover);
  for (float& weight : weights) weight += 1e-4f;  // with no speech, every frame counts alike
  const float heard = seen.weight = std::reduce(weights.begin(), weights.end());

  seen.warp = options.warp;
  if (options.typical_speech) {
    const float own = choose_warp(front_end, samples, conditioning.gain, seen.activity.speech,
                                  *options.typical_speech);
    seen.warp = own + options.warp_frames / (options.warp_frames + heard) * (options.warp - own);
  }
  conditioning.warp = seen.warp;

  const auto mean_of = [&](const Frames& log_energies) {
    std::vector<float> mean = row_means(log_energies, weights);
    const float pull = options.prior_frames / (options.prior_frames + heard);
    for (size_t r = 0; r < options.prior_mean.size(); ++r) {
      mean[r] += pull * (options.prior_mean[r] - mean[r]);
    }
    return mean;
  };

  Frames energies = front_end.mel_energies(samples, conditioning);
  Frames clean = front_end.log_energies(energies);
  if (model.remove_mean) subtract_from_rows(clean, mean_of(clean));
  Frames cepstra = front_end.cepstra(clean);
  if (model.unit_variance) scale_to_unit_variance(cepstra, weights);
  seen.features = front_end.features(cepstra);

  seen.log_energies = logarithm(std::move(energies));
  seen.mean = mean_of(seen.log_energies);
  subtract_from_rows(seen.log_energies, seen.mean);
  return seen;
}

}  // namespace elocute
