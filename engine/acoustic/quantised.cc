// Shares 31 bits between the largest input and the sum of a row's weights.
#include "engine/acoustic/quantised.h"

#include <bit>
#include <cmath>

#include "engine/simd/kernels.h"

namespace elocute {
namespace {

constexpr float kLargestInput = 4000, kLargestRowSum = 500'000, kTiny = 1e-20f;

// Among floats of one sign the bits sort like the values, and integers make vector code.
float largest_magnitude(std::span<const float> values) {
  int32_t largest = 0;
  for (float value : values) largest = std::max(largest, std::bit_cast<int32_t>(std::abs(value)));
  return std::bit_cast<float>(largest);
}

}  // namespace

PairedWeights pair_weights(std::span<const float> weights, int outputs, int taps) {
  PairedWeights paired;
  const size_t width = weights.size() / outputs;
  for (size_t first = 0; first < weights.size(); first += width) {
    const auto row = weights.subspan(first, width);
    float sum = 0;
    for (float weight : row) sum += std::abs(weight);
    const float unit = std::max({sum / kLargestRowSum, largest_magnitude(row) / 32000, kTiny});
    const auto whole = [&](size_t i) { return static_cast<uint16_t>(std::lrint(row[i] / unit)); };
    for (size_t input = 0; input < width; input += 2 * taps) {
      for (size_t at = input; at < input + taps; ++at) {
        paired.pairs.push_back(static_cast<int32_t>(whole(at) | uint32_t{whole(at + taps)} << 16));
      }
    }
    paired.units.push_back(unit);
  }
  return paired;
}

PairedInput pair_input(const Frames& input) {
  const float largest = largest_magnitude({input.row(0), input.rows() * input.stride()});
  PairedInput paired = {Frames(input.rows() / 2, input.frames()),
                        std::max(largest / kLargestInput, kTiny)};
  for (int r = 0; r < paired.pairs.rows(); ++r) {
    kernels().pair_up(input.row(2 * r), input.row(2 * r + 1), input.stride(), 1 / paired.unit,
                      paired.pairs.row(r));
  }
  return paired;
}

}  // namespace elocute
