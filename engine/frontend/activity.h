// Finds how loud a recording's speech is and where it lies, from energy alone.
#pragma once

#include <span>
#include <vector>

namespace elocute {

struct Activity {
  float level = 0;              // of the loud parts of the speech, in dB of full scale
  std::vector<float> loudness;  // per frame, in dB above `level`
  std::vector<float> speech;    // per frame, from 0 for steady noise or silence to 1
};

// Only `level` depends on the recording's gain, and nothing on how much steady noise surrounds
// the speech. Frames are `shift` samples apart, and are taken to be about 10 ms.
Activity find_activity(std::span<const float> samples, int frames, int shift);

// The largest of each value and its `reach` neighbours on both sides.
std::vector<float> dilate(const std::vector<float>& values, int reach);

}  // namespace elocute
