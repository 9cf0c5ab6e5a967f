// Lays a reading's timed phones over its pitch track.
#include "engine/prosody/syllables.h"

#include <cmath>
#include <numeric>

#include "engine/frames.h"
#include "engine/stage.h"

namespace elocute {
namespace {

// Semitones from the median. Beyond them lie creak and octave errors, and little speech.
constexpr float kDeepestTone = -9, kHighestTone = 14;
constexpr double kPhraseSlack = 0.3;  // seconds; a lone word has no slope to speak of
constexpr int kFewestVoiced = 3;

// A phrase runs from one pause to the next.
void place_in_phrases(std::span<const TimedPhone> phones, std::span<Sound> sounds) {
  for (size_t first = 0, stop; first < phones.size(); first = stop) {
    size_t last_vowel = first;
    for (stop = first + 1; stop < phones.size(); ++stop) {
      if (phones[stop].start - phones[stop - 1].end >= kShortestPause) break;
      if (phones[stop].vowel) last_vowel = stop;
    }
    const double start = phones[first].start, end = phones[stop - 1].end;
    for (size_t i = first; i < stop; ++i) {
      sounds[i].progress = (phones[i].start - (start + end) / 2) / (end - start + kPhraseSlack);
      sounds[i].final = i >= last_vowel;
    }
  }
}

std::optional<float> median_of_vowels(std::span<const Syllable> syllables,
                                      std::span<const float> hertz) {
  std::vector<float> heard;
  for (const Syllable& syllable : syllables) {
    for (int t = syllable.bounds[0]; t < syllable.bounds[3]; ++t) {
      if (hertz[t] > 0) heard.push_back(hertz[t]);
    }
  }
  if (heard.empty()) return {};
  std::nth_element(heard.begin(), heard.begin() + heard.size() / 2, heard.end());
  return heard[heard.size() / 2];
}

// A third is voiced if most of its frames are.
void pitch_thirds(Syllable& syllable, std::span<const float> hertz, float median) {
  for (int third = 0; third < 3; ++third) {
    const int first = syllable.bounds[third], stop = syllable.bounds[third + 1];
    double sum = 0;
    int count = 0;
    for (int t = first; t < stop; ++t) {
      const float tone = 12 * std::log2(std::max(hertz[t], 1.f) / median);
      if (kDeepestTone < tone && tone < kHighestTone) sum += tone, ++count;
    }
    syllable.voiced[third] = 2 * count > stop - first;
    syllable.pitch[third] = syllable.voiced[third] ? sum / count : 0;
  }
}

}  // namespace

Utterance::Utterance(std::span<const TimedPhone> phones, PitchTrack pitch)
    : track(std::move(pitch)) {
  const InStage stage(Stage::kPitch);
  require(track.hertz.size() == track.energy.size(), "pitch and energy differ in length");
  double log_durations = 0, of_all = 0, of_vowels = 0;
  for (const auto& [start, end, word, vowel] : phones) {
    require(start <= end, "a phone ends before it starts");
    const int first = frame_at(start), stop = frame_at(end), frames = std::max(stop - first, 1);
    const double energy =
        std::accumulate(track.energy.begin() + first, track.energy.begin() + stop, 0.0) / frames;
    if (vowel) {
      const double third = (end - start) / 3;
      const std::array bounds = {first, frame_at(start + third), frame_at(end - third), stop};
      syllables.push_back({static_cast<int>(sounds.size()), bounds, {}, {}});
      of_vowels += energy;
    }
    sounds.push_back({word, std::log(frames + 1.0), energy, 0, false});
    log_durations += sounds.back().log_duration;
    of_all += energy;
  }
  if (sounds.empty()) return;
  level = syllables.empty() ? of_all / sounds.size() : of_vowels / syllables.size();
  for (Sound& sound : sounds) {
    sound.log_duration -= log_durations / sounds.size();
    sound.energy -= level;
  }
  place_in_phrases(phones, sounds);
  median_hertz = median_of_vowels(syllables, track.hertz);
  if (!median_hertz) return;
  for (Syllable& syllable : syllables) pitch_thirds(syllable, track.hertz, *median_hertz);
}

int Utterance::frame_at(double seconds) const {
  require(seconds >= 0, "a time is negative");
  const double frame = seconds * (kProsodyRate / kProsodyShift) + 1.4;  // alignments run early
  return static_cast<int>(std::min<double>(frame, track.hertz.size()));
}

std::optional<double> Utterance::pitch_range() const {
  std::vector<double> heights;
  int voiced = 0;
  for (const Syllable& syllable : syllables) {
    const size_t before = heights.size();
    for (int third = 0; third < 3; ++third) {
      if (syllable.voiced[third]) heights.push_back(syllable.pitch[third]);
    }
    voiced += heights.size() > before;
  }
  if (voiced < kFewestVoiced) return {};
  std::ranges::sort(heights);
  const size_t trimmed = heights.size() / 20;
  return heights[heights.size() - 1 - trimmed] - heights[trimmed];
}

std::vector<std::array<double, 8>> Utterance::stress_cues() const {
  std::vector<std::array<double, 8>> cues;
  const auto word_of = [this](size_t i) { return sounds[syllables[i].sound].word; };
  for (size_t i = 0; i < syllables.size(); ++i) {
    const auto& [number, bounds, pitch, voiced] = syllables[i];
    const Sound& sound = sounds[number];
    const double thirds = voiced[0] + voiced[1] + voiced[2];
    const double height = (pitch[0] + pitch[1] + pitch[2]) / std::max(thirds, 1.0);
    const double rise = voiced[0] && voiced[2] ? pitch[2] - pitch[0] : 0;
    const double first = i == 0 || word_of(i - 1) != sound.word;
    const double last = i + 1 == syllables.size() || word_of(i + 1) != sound.word;
    cues.push_back(
        {sound.log_duration, sound.energy, height, rise, thirds, first, last, 1.0 * sound.final});
  }
  return cues;
}

}  // namespace elocute
