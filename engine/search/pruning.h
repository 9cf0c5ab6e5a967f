// Narrows the beam to a cap on the survivors.
#pragma once

#include <bit>
#include <span>

#include "engine/frames.h"

namespace elocute {

// The `count`th highest of the scores, or `floor` if that is higher. None is above `best`.
// `close` is only there to be reused.
float raise_floor(std::span<const float> scores, float floor, float best, int count,
                  std::vector<float>& close);

// The score, or an impossible one if it is under the floor, without a branch.
inline float unless_under(float floor, float score) {
  const int under = -static_cast<int>(score < floor), bits = std::bit_cast<int>(score);
  return std::bit_cast<float>(bits ^ ((bits ^ std::bit_cast<int>(kImpossible)) & under));
}

}  // namespace elocute
