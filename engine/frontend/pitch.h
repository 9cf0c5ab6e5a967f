// Tracks the fundamental frequency and the energy of speech, a frame every 10 ms.
#pragma once

#include <span>
#include <vector>

namespace elocute {

inline constexpr int kProsodyRate = 16000;  // of the samples that pitch and formants take
inline constexpr int kProsodyShift = 160;

// Frame t is centred on the middle of samples [t, t + 1) * kProsodyShift.
struct PitchTrack {
  std::vector<float> hertz;   // from 65 to 650, or 0 where unvoiced
  std::vector<float> energy;  // dB of full scale
};

// The frequencies do not depend on the recording's gain. The first `skipped` frames cost nothing,
// and are given as silence.
PitchTrack track_pitch(std::span<const float> samples, int skipped = 0);

inline int prosody_frames(size_t samples) {
  return static_cast<int>((samples + kProsodyShift - 1) / kProsodyShift);
}

}  // namespace elocute
