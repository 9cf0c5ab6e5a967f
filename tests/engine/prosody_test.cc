// Pitch, formants and time warping on signals whose answers are known, at every kind of edge.
#include <numbers>

#include "engine/frontend/formants.h"
#include "engine/frontend/levels.h"
#include "engine/frontend/pitch.h"
#include "engine/frontend/time_warp.h"
#include "engine/prosody/prominence.h"
#include "tests/engine/native.h"

namespace elocute::testing {
namespace {

constexpr double kResonances[] = {600, 1400, 2500, 3500, 4600};

// Pulses at 125 Hz through five resonators, with the source's fall of 6 dB an octave.
std::vector<float> vowel(int count) {
  std::vector<float> samples(count);
  for (int i = 0; i < count; i += 128) samples[i] = 1e-3f;
  const auto filter = [&](double first, double second) {
    for (int i = 1; i < count; ++i) {
      samples[i] += first * samples[i - 1] + (i > 1 ? second * samples[i - 2] : 0);
    }
  };
  filter(0.97, 0);
  for (double hertz : kResonances) {
    filter(2 * 0.98 * std::cos(2 * std::numbers::pi * hertz / kProsodyRate), -0.98 * 0.98);
  }
  return samples;
}

void test_a_vowel(int count) {
  const std::vector<float> samples = vowel(count);
  const PitchTrack pitch = track_pitch(samples);
  const FormantTrack formants = track_formants(samples, 5000);
  const int frames = prosody_frames(count);
  check(std::ssize(pitch.hertz) == frames && std::ssize(formants.hertz) == frames * kFormants);
  for (int t = 4; t < frames - 4; ++t) {
    check_near(pitch.hertz[t], 125, 0.01);
    for (int i = 0; i < kFormants; ++i) {
      check_near(formants.hertz[t * kFormants + i], kResonances[i], 0.08);
    }
  }
}

void test_noise_and_silence_have_no_pitch(int count) {
  for (float level : {0.f, 1.f}) {
    const std::vector<float> samples = random_values(count, -level, level);
    for (float hertz : track_pitch(samples).hertz) check(hertz == 0);
    for (float hertz : track_formants(samples, 8000).hertz) check(0 <= hertz && hertz < 8000);
  }
}

void test_a_slowed_copy_is_matched(int count, int reach) {
  const Frames from = random_frames(8, count, -50, 50);
  Frames to(8, 2 * count);
  for (int r = 0; r < 8; ++r) {
    for (int t = 0; t < 2 * count; ++t) to.row(r)[t] = from.row(r)[t / 2];
  }
  std::vector<int> guide(count);
  for (int t = 0; t < count; ++t) guide[t] = 2 * t;
  const std::vector<float> starts = warp_time(from, to, guide, reach, 1);
  for (int t = 0; t <= count; ++t) check_near(starts[t], 2 * t, 0.01);

  std::ranges::fill(guide, random_below(2 * count));  // of no help, but still a band to go through
  const std::vector<float> lost = warp_time(from, to, guide, reach, 1);
  check(std::ranges::is_sorted(lost) && lost.front() >= 0 && lost.back() == 2 * count);
}

// The word may run past the end of the recording.
void test_a_steady_vowel_has_no_range(int count) {
  const std::vector<float> samples = vowel(count);
  const TimedPhone phones[] = {{0.03, 0.21, 0, true}};
  const TimedWord words[] = {{0, 0.03, 0.21, false}};
  const Utterance utterance(phones, track_pitch(samples, prosody_frames(count) / 10));
  check(word_features(utterance, words, {{{0, 0, 1}}, 0, 0, 0})[0][kPitchRange] < 1);
  check(utterance.stress_cues().size() == 1 && !utterance.pitch_range());
  const Quality quality = measure_quality(samples, std::min(count, 127), 0.3);
  check(quality.level <= peak_of(samples) && quality.treble_share.value_or(0) < 0.5);
}

}  // namespace

void test_prosody() {
  for (int count : {1, 159, 161, 2560, 2561, 4000}) {
    test_a_vowel(count);
    test_a_steady_vowel_has_no_range(count);
    test_noise_and_silence_have_no_pitch(count);
  }
  for (int count : kFrameCounts) {
    for (int reach : {1, 10}) test_a_slowed_copy_is_matched(count, reach);
  }
}

}  // namespace elocute::testing
