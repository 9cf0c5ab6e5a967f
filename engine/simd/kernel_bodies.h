// The kernels themselves, written once over an xsimd architecture.
//
// Each instruction set's source file includes this under its own compiler flags. Everything here
// depends on `Arch`, so the linker can never hand one set's code to another.
#pragma once

#include <xsimd/xsimd.hpp>

#include "engine/simd/fft.h"
#include "engine/simd/kernels.h"

namespace elocute {

// `Pairs::multiply` takes each lane as two 16-bit integers, and sums their products. xsimd lacks
// that, so a set that has one instruction for it brings its own.
template <class Arch, class Pairs = void>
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

  static Vector multiply_add(float weight, Vector values, Vector sum) {
    return xsimd::fma(Vector(weight), values, sum);
  }
  static Integers multiply_add(int32_t weight, Vector values, Integers sum) {
    return sum + Integers(Pairs::multiply(Integers(weight), xsimd::bitwise_cast<int32_t>(values)));
  }

  // The sums stay in registers; each weight is broadcast once and serves the whole block.
  template <int kRows, class Weight>
  static void affine_tile(const Weight* weights, const Weight* bias, int columns, const Lanes* in,
                          Lanes* out) {
    xsimd::batch<Weight, Arch> sums[kRows * kVectors];
#pragma GCC unroll 16
    for (int i = 0; i < kRows * kVectors; ++i) sums[i] = bias ? bias[i / kVectors] : Weight{0};
    for (ptrdiff_t k = 0; k < columns; ++k) {
#pragma GCC unroll 16
      for (int i = 0; i < kRows * kVectors; ++i) {
        const Weight weight = weights[i / kVectors * static_cast<ptrdiff_t>(columns) + k];
        sums[i] = multiply_add(weight, load(in[k], i % kVectors), sums[i]);
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < kRows * kVectors; ++i) {
      store(xsimd::batch_cast<float>(sums[i]), out[i / kVectors], i % kVectors);
    }
  }

  // Twelve sums hide the latency of two multiply-add units and still fit sixteen registers; AVX-512
  // has room for a usual mixture's sixteen. The rows left over go through ever smaller tiles.
  template <class Weight, int kRows = kVectors == 1 ? 16 : 12 / kVectors>
  static void affine(const Weight* weights, const Weight* bias, int rows, int columns,
                     const Lanes* in, Lanes* out) {
    for (; rows >= kRows; rows -= kRows) {
      affine_tile<kRows>(weights, bias, columns, in, out);
      weights += kRows * columns;
      out += kRows;
      if (bias) bias += kRows;
    }
    if constexpr (kRows > 1) affine<Weight, kRows * 2 / 3>(weights, bias, rows, columns, in, out);
  }

  // Integer sums are ready a cycle later, and each product needs a register, so eight are better.
  static void affine_of_pairs(const int32_t* weights, int rows, int columns, const Lanes* in,
                              Lanes* out) {
    affine<int32_t, 8 / kVectors>(weights, nullptr, rows, columns, in, out);
  }

  static void pair_up(const float* first, const float* second, size_t count, float scale,
                      float* pairs) {
    for (size_t i = 0; i < count; i += kWidth) {
      const Integers low = xsimd::nearbyint_as_int(Vector::load_unaligned(first + i) * scale);
      const Integers high = xsimd::nearbyint_as_int(Vector::load_unaligned(second + i) * scale);
      xsimd::bitwise_cast<float>((low & 0xffff) | high << 16).store_unaligned(pairs + i);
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

  static void exponentiate(Lanes* values, int count, Lanes& peak) {
    Vector top[kVectors];
    for (int v = 0; v < kVectors; ++v) top[v] = load(values[0], v);
    for (int i = 1; i < count; ++i) {
      for (int v = 0; v < kVectors; ++v) top[v] = xsimd::max(top[v], load(values[i], v));
    }
    for (int i = 0; i < count; ++i) {
      for (int v = 0; v < kVectors; ++v) {
        store(exp_of_negative(load(values[i], v) - top[v]), values[i], v);
      }
    }
    for (int v = 0; v < kVectors; ++v) store(top[v], peak, v);
  }

  static void add_log_sum(const float* weights, const Lanes* values, int count, const Lanes& peak,
                          Lanes& total) {
    constexpr int kChains = 8 / kVectors;  // independent sums, again to hide latency
    Vector sums[kChains * kVectors];
    for (Vector& sum : sums) sum = Vector(0.f);
    int k = 0;
    for (; k + kChains <= count; k += kChains) {
#pragma GCC unroll 16
      for (int i = 0; i < kChains * kVectors; ++i) {
        const int term = k + i / kVectors;
        sums[i] = xsimd::fma(Vector(weights[term]), load(values[term], i % kVectors), sums[i]);
      }
    }
    for (int v = 0; v < kVectors; ++v) {
      Vector sum = sums[v];
      for (int chain = 1; chain < kChains; ++chain) sum += sums[chain * kVectors + v];
      for (int i = k; i < count; ++i) sum = xsimd::fma(Vector(weights[i]), load(values[i], v), sum);
      store(load(total, v) + (load(peak, v) + xsimd::log(sum)), total, v);
    }
  }

  static constexpr Kernels table(const char* name) {
    Kernels all = {name,    power_spectrum, affine<float>, pair_up,
                   nullptr, logarithm,      exponentiate,  add_log_sum};
    if constexpr (!std::is_void_v<Pairs>) all.affine_of_pairs = affine_of_pairs;
    return all;
  }
};

}  // namespace elocute
