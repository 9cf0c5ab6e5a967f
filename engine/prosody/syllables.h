// Joins a reading's timed phones with its pitch track, sound by sound.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/frontend/pitch.h"

namespace elocute {

inline constexpr double kShortestPause = 0.2;  // seconds; a stop's closure is shorter

struct TimedPhone {
  double start, end;  // seconds
  int word;
  bool vowel;
};

struct Sound {
  int word;
  double log_duration;  // less the reading's mean, which takes the tempo out
  double energy;        // dB from the mean vowel's
  double progress;      // from about -0.5 after a pause to 0.5 before the next
  bool final;           // in the last syllable before a pause or the end
};

// A vowel, in thirds.
struct Syllable {
  int sound;
  std::array<int, 4> bounds;    // frames
  std::array<double, 3> pitch;  // semitones from the reading's median, or 0 where unvoiced
  std::array<bool, 3> voiced;
};

// Immutable.
struct Utterance {
  // `phones` are those that were said, in order.
  Utterance(std::span<const TimedPhone> phones, PitchTrack pitch);

  // The track's frame at an alignment's time, or the number of frames if that is past the end.
  int frame_at(double seconds) const;

  // Semitones, without the highest and the lowest twentieth. It needs three voiced vowels.
  std::optional<double> pitch_range() const;

  // Per syllable: its length, loudness, height, rise and voicing; then whether it is the first in
  // its word, the last in it, and the last before a pause.
  std::vector<std::array<double, 8>> stress_cues() const;

  PitchTrack track;
  std::vector<Sound> sounds;
  std::vector<Syllable> syllables;
  double level = 0;  // the mean vowel's energy, in dB of full scale
  std::optional<float> median_hertz;
};

}  // namespace elocute
