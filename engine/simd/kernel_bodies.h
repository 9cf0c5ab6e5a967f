// The kernels themselves, written once over an xsimd architecture.
//
// Each instruction set's source file includes this under its own compiler flags. Everything here
// depends on `Arch`, so the linker can never hand one set's code to another.
#pragma once

#include "engine/simd/fft.h"
#include "engine/simd/kernels.h"
#include "engine/simd/vectors.h"

namespace elocute {

template <class Arch>
struct KernelBodies {
  using Vector = xsimd::batch<float, Arch>;
  using Integers = xsimd::batch<int32_t, Arch>;
  static constexpr int kWidth = Vector::size;
  static constexpr int kVectors = kBlock / kWidth;

  static Vector load(const Lanes& lanes, int v) {
    return Vector::load_aligned(lanes.at + v * kWidth);
  }
  static void store(Vector value, Lanes& lanes, int v) {
    value.store_aligned(lanes.at + v * kWidth);
  }

  // In squares of four, since wider vectors pay more for each shuffle.
  static void interleave(const float* const* rows, int count, float gain, Lanes* out) {
    using Four = xsimd::make_sized_batch_t<float, 4>;
    for (int lane = 0; lane < kBlock; lane += 4, rows += 4) {
      const float *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
      int i = 0;
      for (; i + 4 <= count; i += 4) {
        const auto read = [=](const float* row) { return Four::load_unaligned(row + i) * gain; };
        const Four early_ac = zip_lo(read(a), read(c)), late_ac = zip_hi(read(a), read(c));
        const Four early_bd = zip_lo(read(b), read(d)), late_bd = zip_hi(read(b), read(d));
        zip_lo(early_ac, early_bd).store_aligned(out[i].at + lane);
        zip_hi(early_ac, early_bd).store_aligned(out[i + 1].at + lane);
        zip_lo(late_ac, late_bd).store_aligned(out[i + 2].at + lane);
        zip_hi(late_ac, late_bd).store_aligned(out[i + 3].at + lane);
      }
      for (; i < count; ++i) {
        for (int r = 0; r < 4; ++r) out[i].at[lane + r] = gain * rows[r][i];
      }
    }
  }

  // Each lane is a different frame, so the transform needs no shuffles.
  static void power_spectrum(const Window& window, const Lanes* samples, Lanes* scratch,
                             Lanes* power) {
    Vector* frame = reinterpret_cast<Vector*>(scratch);
    const int half = window.fft_size / 2;
    for (int v = 0; v < kVectors; ++v) {
      Vector sum(0.f);
      for (int i = 0; i < window.length; ++i) {
        frame[i] = load(samples[i + 1], v) - window.preemphasis * load(samples[i], v);
        if (window.remove_dc) sum += frame[i];
      }
      const Vector mean = sum / static_cast<float>(window.length);
      for (int i = 0; i < window.length; ++i) frame[i] = (frame[i] - mean) * window.taper[i];
      for (int i = window.length; i < window.fft_size; ++i) frame[i] = Vector(0.f);
      window.plan->exec(frame, 1.f, true);  // leaves r0, r1, i1, r2, i2, ..., r(half)
      store(frame[0] * frame[0], power[0], v);
      for (int bin = 1; bin < half; ++bin) {
        const Vector real = frame[2 * bin - 1], imaginary = frame[2 * bin];
        store(xsimd::fma(real, real, imaginary * imaginary), power[bin], v);
      }
      store(frame[2 * half - 1] * frame[2 * half - 1], power[half], v);
    }
  }

  // The sums stay in registers; each weight is broadcast once and serves the whole block.
  template <int kRows>
  static void affine_tile(const float* weights, const float* bias, int columns, const Lanes* in,
                          Lanes* out) {
    Vector sums[kRows * kVectors];
#pragma GCC unroll 16
    for (int i = 0; i < kRows * kVectors; ++i) sums[i] = bias ? bias[i / kVectors] : 0.f;
    for (ptrdiff_t k = 0; k < columns; ++k) {
#pragma GCC unroll 16
      for (int i = 0; i < kRows * kVectors; ++i) {
        const Vector weight(weights[i / kVectors * static_cast<ptrdiff_t>(columns) + k]);
        sums[i] = xsimd::fma(weight, load(in[k], i % kVectors), sums[i]);
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < kRows * kVectors; ++i) store(sums[i], out[i / kVectors], i % kVectors);
  }

  // Eight to twelve sums hide the latency of two multiply-add units, and fit the registers with
  // their rows' pointers. The rows left over go through ever smaller tiles.
  template <int kRows = kVectors == 1 ? 8 : 12 / kVectors>
  static void affine(const float* weights, const float* bias, int rows, int columns,
                     const Lanes* in, Lanes* out) {
    for (; rows >= kRows; rows -= kRows) {
      affine_tile<kRows>(weights, bias, columns, in, out);
      weights += kRows * columns;
      out += kRows;
      if (bias) bias += kRows;
    }
    if constexpr (kRows > 1) affine<kRows * 2 / 3>(weights, bias, rows, columns, in, out);
  }

  // A product is at most that of the two runs' lengths, so each gets just under the root of 2^31.
  static void pair_up(const Lanes* values, int pairs, Lanes* out) {
    for (int v = 0; v < kVectors; ++v) {
      Vector squares(0.f), largest(0.f);
      for (int k = 0; k < 2 * pairs; k += 2) {
        const Vector low = load(values[k], v), high = load(values[k + 1], v);
        squares += low * low + high * high;
        largest = xsimd::max(largest, xsimd::max(low * low, high * high));
      }
      const Vector unit = xsimd::sqrt(xsimd::max(squares, 2.f * largest)) / 46300.f + 1e-20f;
      const Vector scale = 1.f / unit;
      for (int k = 0; k < pairs; ++k) {
        const Integers low = xsimd::nearbyint_as_int(load(values[2 * k], v) * scale);
        const Integers high = xsimd::nearbyint_as_int(load(values[2 * k + 1], v) * scale);
        store(xsimd::bitwise_cast<float>((low & 0xffff) | high << 16), out[k], v);
      }
      store(unit, out[pairs], v);
    }
  }

  static void logarithm(Lanes* values, int count, float floor) {
    for (int i = 0; i < count; ++i) {
      for (int v = 0; v < kVectors; ++v) {
        store(xsimd::log(load(values[i], v) + floor), values[i], v);
      }
    }
  }

  // exp(x) for x <= 0, within 4e-6 of its value, at half the cost of a general one. The lower
  // bound keeps later products clear of denormal numbers, which are very slow.
  static Vector exp_of_negative(Vector x) {
    const Vector log2e(1.44269504f), round(12582912.f);  // adding 1.5 * 2^23 rounds to a whole
    x = xsimd::max(x, Vector(-60.f));
    const Vector whole = xsimd::fma(x, log2e, round);
    const Vector fraction = xsimd::fma(x, log2e, round - whole);
    Vector power(0.009560510f);
    power = xsimd::fma(power, fraction, Vector(0.055917039f));
    power = xsimd::fma(power, fraction, Vector(0.240249811f));
    power = xsimd::fma(power, fraction, Vector(0.693121968f));
    power = xsimd::fma(power, fraction, Vector(0.999999191f));
    const Integers exponent = xsimd::bitwise_cast<int32_t>(whole) << 23;
    return xsimd::bitwise_cast<float>(xsimd::bitwise_cast<int32_t>(power) + exponent);
  }

  static void exponentiate(Lanes* values, int count) {
    Lanes& peak = *values++;
    Vector top[kVectors];
    for (int v = 0; v < kVectors; ++v) top[v] = load(values[count - 1], v);
    for (int i = 1; i < count; i += 2) {
      for (int v = 0; v < kVectors; ++v) {
        top[v] = xsimd::max(top[v], xsimd::max(load(values[i - 1], v), load(values[i], v)));
      }
    }
    for (int i = 0; i < count; ++i) {
      for (int v = 0; v < kVectors; ++v) {
        store(exp_of_negative(load(values[i], v) - top[v]), values[i], v);
      }
    }
    for (int v = 0; v < kVectors; ++v) store(top[v], peak, v);
  }

  static void log_mixture(const float* weights, const Lanes* values, int streams, int count,
                          Lanes& out) {
    constexpr int kChains = 8 / kVectors;  // independent sums, again to hide latency
    Vector total[kVectors], product[kVectors];
    for (int v = 0; v < kVectors; ++v) total[v] = 0.f, product[v] = 1.f;
    for (int stream = 1; stream <= streams; ++stream, weights += count, values += count) {
      const Lanes& peak = *values++;
      Vector sums[kChains * kVectors];
      for (Vector& sum : sums) sum = Vector(0.f);
      int k = 0;
      for (; k + kChains <= count; k += kChains) {
#pragma GCC unroll 16
        for (int i = 0; i < kChains * kVectors; ++i) {
          const ptrdiff_t term = ptrdiff_t{k} + i / kVectors;
          sums[i] = xsimd::fma(Vector(weights[term]), load(values[term], i % kVectors), sums[i]);
        }
      }
#pragma GCC unroll 16
      for (int i = kChains * kVectors - 1; i >= kVectors; --i) {
        sums[(i / kVectors - 1) / 2 * kVectors + i % kVectors] += sums[i];  // as a tree
      }
      for (int v = 0; v < kVectors; ++v) {
        for (int i = k; i < count; ++i) sums[v] += weights[i] * load(values[i], v);
        total[v] += load(peak, v);
        product[v] *= sums[v];
        // The product of four sums still fits a float, and needs one logarithm.
        if (stream % 4 && stream < streams) continue;
        total[v] += xsimd::log(product[v]);
        product[v] = 1.f;
      }
    }
    for (int v = 0; v < kVectors; ++v) store(total[v], out, v);
  }

  static constexpr Kernels table(const char* name, AffineOfPairs affine_of_pairs = nullptr) {
    return {name,      interleave,   power_spectrum, affine<>, pair_up, affine_of_pairs,
            logarithm, exponentiate, log_mixture};
  }
};

}  // namespace elocute
