// Finds the resonances of the vocal tract by linear prediction.
#pragma once

#include <span>
#include <vector>

namespace elocute {

inline constexpr int kFormants = 4;

// Both are [frames, kFormants] in hertz, lowest first, with 0 for a formant that was not found.
struct FormantTrack {
  std::vector<float> hertz, bandwidths;
};

// Samples and frames are as for `track_pitch`. Five resonances are fitted under `ceiling` hertz.
FormantTrack track_formants(std::span<const float> samples, float ceiling);

}  // namespace elocute
