// Measures how loud, how clipped, how noisy and how dull a recording is.
#pragma once

#include <optional>
#include <span>

namespace elocute {

// The largest magnitude, which is NaN if any sample is.
float peak_of(std::span<const float> samples);

// The samples of at least this magnitude.
int count_reaching(std::span<const float> samples, float magnitude);

// The samples that have exactly this magnitude, as the one before them has.
int count_staying_at(std::span<const float> samples, float magnitude);

// Powers of frames without their DC offset; full scale is 1. The last two need 16 frames of sound.
struct Quality {
  float level;                        // of the loudest frames
  std::optional<float> floor;         // of the quietest, digital silence aside
  std::optional<float> treble_share;  // of the power, in the frames that are richest in treble
};

// Frames are `width` samples long. Treble starts at the frequency `edge`, in cycles per sample.
Quality measure_quality(std::span<const float> samples, int width, double edge);

}  // namespace elocute
