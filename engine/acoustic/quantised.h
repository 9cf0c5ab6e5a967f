// A layer's weights and inputs as pairs of 16-bit integers, which multiply twice as fast as floats.
#pragma once

#include <cstdint>
#include <span>

#include "engine/frames.h"

namespace elocute {

// A value is its integer times `unit`. Each pair holds two neighbouring inputs.
struct PairedWeights {
  std::vector<int32_t> pairs;  // [outputs, inputs / 2, taps]
  std::vector<float> units;    // per output
};

struct PairedInput {
  Frames pairs;  // [inputs / 2, frames]
  float unit;
};

// Both are scaled so that no output's sum can overflow. The number of inputs must be even.
PairedWeights pair_weights(std::span<const float> weights, int outputs, int taps);
PairedInput pair_input(const Frames& input);

}  // namespace elocute
