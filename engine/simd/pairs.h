// Matrices of 16-bit integers in pairs, which x86 multiplies up to twice as fast as floats.
#pragma once

#include <span>

#include "engine/frames.h"

namespace elocute {

inline constexpr int kLongestRun = 3000;  // pairs; past it, rounding could overflow a sum

// Up to sixteen vectors side by side: the frames of a block, or some rows of a matrix. Their values
// go in runs, each with a scale of its own. A product of two runs is exact to about 1e-5 of the
// product of their lengths, so short runs are more exact, and long ones quicker.
struct PairShape {
  int pairs, run;                                               // both count pairs of values
  int size() const { return pairs + (pairs + run - 1) / run; }  // in Lanes, with the scales
};

// `values` is [2 * pairs] and `out` is [shape.size()].
void pair_up(PairShape shape, const Lanes* values, Lanes* out);

// Adds a [rows, 2 * pairs] matrix to `panels`, as `Kernels::affine_of_pairs` takes it.
void add_panels(PairShape shape, std::span<const float> matrix, int rows,
                std::vector<Lanes>& panels);

}  // namespace elocute
