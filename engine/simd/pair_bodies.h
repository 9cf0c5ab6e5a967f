// The matrix kernel on pairs of 16-bit integers, written once over an xsimd architecture.
#pragma once

#include "engine/simd/kernels.h"
#include "engine/simd/vectors.h"

// This pass of GCC's keeps two copies of each integer sum, which then no longer fit the registers.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-pre")
#endif

namespace elocute {

// `Pairs::multiply_add(weight, values, sum)` takes the weight and each value as two 16-bit
// integers, and adds both products to the sum. xsimd lacks that, so each instruction set brings its
// own.
template <class Arch, class Pairs>
struct PairBodies {
  using Vector = xsimd::batch<float, Arch>;
  using Integers = xsimd::batch<int32_t, Arch>;
  static constexpr int kWidth = Vector::size;
  static constexpr int kVectors = kBlock / kWidth;
  static constexpr int kTile = kVectors == 1 ? 16 : 8 / kVectors;  // rows whose sums fit registers

  // `weights` points at the tile's first row in its panel, so one pointer serves all the rows.
  template <int kRows>
  static void tile(const float* weights, const float* bias, PairShape shape, const Lanes* in,
                   Lanes* out) {
    for (int first = 0; first < shape.pairs; first += shape.run, weights += kBlock, ++in) {
      Integers sums[kRows * kVectors];
#pragma GCC unroll 16
      for (Integers& sum : sums) sum = 0;
      const int left = shape.pairs - first;
      for (int k = left < shape.run ? left : shape.run; k > 0; --k, weights += kBlock, ++in) {
#pragma GCC unroll 16
        for (int i = 0; i < kRows * kVectors; ++i) {
          const Vector values = Vector::load_aligned(in->at + i % kVectors * kWidth);
          sums[i] = Pairs::multiply_add(weights[i / kVectors], xsimd::bitwise_cast<int32_t>(values),
                                        sums[i]);
        }
      }
#pragma GCC unroll 16
      for (int i = 0; i < kRows * kVectors; ++i) {
        float* const total = out[i / kVectors].at + i % kVectors * kWidth;
        xsimd::fma(xsimd::batch_cast<float>(sums[i]) * weights[i / kVectors],
                   Vector::load_aligned(in->at + i % kVectors * kWidth),
                   first ? Vector::load_aligned(total) : Vector(bias[i / kVectors]))
            .store_aligned(total);
      }
    }
  }

  // Rows [row, rows) of one panel. Those left over go through ever smaller tiles.
  template <int kRows = kTile>
  static void panel(const Lanes* weights, const float* bias, int row, int rows, PairShape shape,
                    const Lanes* in, Lanes* out) {
    for (; row + kRows <= rows; row += kRows) {
      tile<kRows>(weights->at + row, bias + row, shape, in, out + row);
    }
    if constexpr (kRows > 1) panel<kRows / 2>(weights, bias, row, rows, shape, in, out);
  }

  static void affine(const Lanes* panels, const float* bias, int rows, PairShape shape,
                     const Lanes* in, Lanes* out) {
    for (int first = 0; first < rows; first += kBlock, panels += shape.size()) {
      const int left = rows - first;
      panel(panels, bias + first, 0, left < kBlock ? left : kBlock, shape, in, out + first);
    }
  }
};

}  // namespace elocute
