// A few numbers for each phone, word or sentence of a reading.
#pragma once

#include <span>
#include <vector>

namespace elocute {

// [items, width]. Items are few, so unlike `Frames` it does not lay them along the vector lanes.
struct Matrix {
  int width = 1;
  std::vector<float> values;

  int items() const { return static_cast<int>(values.size() / width); }
  std::span<float> operator[](size_t i) { return {values.data() + i * width, size_t(width)}; }
  std::span<const float> operator[](size_t i) const {
    return {values.data() + i * width, size_t(width)};
  }
};

inline Matrix zeros(size_t items, int width) { return {width, std::vector<float>(items * width)}; }

}  // namespace elocute
