// The two containers that carry numbers through the engine, both with time along the vector lanes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <vector>

namespace elocute {

// Frames are handled this many at a time: one AVX-512 vector, two of AVX2, four of SSE or NEON.
inline constexpr int kBlock = 16;
inline constexpr float kImpossible = -std::numeric_limits<float>::infinity();

inline void require(bool condition, const char* complaint) {
  if (!condition) throw std::invalid_argument(complaint);
}

// One quantity over one block of frames.
struct alignas(64) Lanes {
  float at[kBlock];
};

// A [rows, frames] matrix whose rows are padded to whole blocks. The padding is finite.
class Frames {
 public:
  Frames() = default;
  Frames(int rows, int frames)
      : rows_(rows),
        frames_(frames),
        blocks_((frames + kBlock - 1) / kBlock),
        values_(static_cast<size_t>(rows) * blocks_ * kBlock) {}

  int rows() const { return rows_; }
  int frames() const { return frames_; }
  int blocks() const { return blocks_; }
  size_t stride() const { return static_cast<size_t>(blocks_) * kBlock; }
  float* row(int r) { return values_.data() + r * stride(); }
  const float* row(int r) const { return values_.data() + r * stride(); }

  // A block's worth of a row, from frame `first` on. Past either end, the edge frame repeats.
  void read(int r, int first, Lanes& out) const {
    const float* values = row(r);
    if (first >= 0 && first + kBlock <= frames_) {
      std::memcpy(out.at, values + first, sizeof(Lanes));
      return;
    }
    int i = 0, t = first;
    for (; i < kBlock && t < 0; ++t) out.at[i++] = values[0];
    for (; i < kBlock && t < frames_; ++t) out.at[i++] = values[t];
    while (i < kBlock) out.at[i++] = values[frames_ - 1];
  }

  // `out` and `in` hold one Lanes per row.
  void read_block(int block, Lanes* out) const {
    for (int r = 0; r < rows_; ++r) read(r, block * kBlock, out[r]);
  }
  void write_block(int block, const Lanes* in) {
    for (int r = 0; r < rows_; ++r) std::memcpy(row(r) + block * kBlock, in[r].at, sizeof(Lanes));
  }

 private:
  int rows_ = 0, frames_ = 0, blocks_ = 0;
  std::vector<float> values_;
};

}  // namespace elocute
