// The vector kernels, and the choice among their builds for each instruction set.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/simd/pairs.h"

namespace elocute {

struct FftPlan;

// How a frame of samples becomes a power spectrum.
struct Window {
  const FftPlan* plan;
  int fft_size;
  const float* taper;
  int length;
  float preemphasis;
  bool remove_dc;
};

using AffineOfPairs = void (*)(const Lanes* panels, const float* bias, int rows, PairShape shape,
                               const Lanes* in, Lanes* out);

struct Kernels {
  const char* name;

  // out[i] = gain * rows[lane][i] in each of a block's lanes, for i below `count`.
  void (*interleave)(const float* const* rows, int count, float gain, Lanes* out);

  // `samples` is [1 + length], starting one sample before the frame. `scratch` is [fft_size] and
  // `power` is [fft_size / 2 + 1].
  void (*power_spectrum)(const Window& window, const Lanes* samples, Lanes* scratch, Lanes* power);

  // out[rows] = weights[rows, columns] * in[columns] + bias[rows]. `bias` may be null.
  void (*affine)(const float* weights, const float* bias, int rows, int columns, const Lanes* in,
                 Lanes* out);

  // One run: [2 * pairs] values become [pairs] Lanes of two 16-bit integers, and a last of scales.
  // The product of any two runs fits 32 bits.
  void (*pair_up)(const Lanes* values, int pairs, Lanes* out);

  // `affine` on what `add_panels` and `pair_up` made. Null where floats are quicker.
  AffineOfPairs affine_of_pairs;

  // values = log(values + floor).
  void (*logarithm)(Lanes* values, int count, float floor);

  // `values` is [1 + count]. The first becomes the peak of the rest, and each of those becomes
  // exp(value - peak), but at least exp(-60).
  void (*exponentiate)(Lanes* values, int count);

  // The sum over streams of peak + log(sum of weights * values). `values` holds, for each, the peak
  // and then the `count` values that `exponentiate` left. Weights are from 1e-9 to 1.
  void (*log_mixture)(const float* weights, const Lanes* values, int streams, int count,
                      Lanes& out);
};

// The instruction sets that this build has and this processor runs, slowest first.
std::vector<std::string> instruction_sets();

// Forces one of `instruction_sets()` on the whole process.
void use_instruction_set(const std::string& name);

// The fastest kernels, or the forced ones.
const Kernels& kernels();

}  // namespace elocute
