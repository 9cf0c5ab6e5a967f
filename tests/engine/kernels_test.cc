// Each kernel against its scalar formula, at every size that leaves another remainder.
#include <complex>
#include <numbers>

#include "engine/simd/fft.h"
#include "tests/engine/native.h"

namespace elocute::testing {
namespace {

std::vector<Lanes> random_lanes(int count, float low = -1, float high = 1) {
  std::vector<Lanes> all(count);
  for (Lanes& lanes : all) std::ranges::copy(random_values(kBlock, low, high), lanes.at);
  return all;
}

void test_power_spectrum(const Kernels& simd, int length, int size, bool remove_dc) {
  const FftPlan plan(size);
  const std::vector<float> taper = random_values(length);
  const std::vector<Lanes> samples = random_lanes(1 + length, 0, 2);
  std::vector<Lanes> scratch(size), power(size / 2 + 1);
  simd.power_spectrum({&plan, size, taper.data(), length, 0.5f, remove_dc}, samples.data(),
                      scratch.data(), power.data());
  for (int lane = 0; lane < kBlock; ++lane) {
    const auto emphasised = [&](int i) {
      return samples[i + 1].at[lane] - 0.5 * samples[i].at[lane];
    };
    double mean = 0;
    for (int i = 0; remove_dc && i < length; ++i) mean += emphasised(i) / length;
    for (int bin = 0; bin <= size / 2; ++bin) {
      const std::complex<double> turn = std::polar(1.0, 2 * std::numbers::pi * bin / size);
      std::complex<double> sum;
      for (int i = 0; i < length; ++i) sum = sum * turn + (emphasised(i) - mean) * taper[i];
      check_near(power[bin].at[lane], std::norm(sum));
    }
  }
}

void test_affine(const Kernels& simd, int rows, int columns, bool biased) {
  const std::vector<float> weights = random_values(rows * columns), bias = random_values(rows);
  const std::vector<Lanes> in = random_lanes(columns);
  std::vector<Lanes> out = random_lanes(rows);
  simd.affine(weights.data(), biased ? bias.data() : nullptr, rows, columns, in.data(), out.data());
  for (int r = 0; r < rows; ++r) {
    for (int lane = 0; lane < kBlock; ++lane) {
      double sum = biased ? bias[r] : 0;
      for (int k = 0; k < columns; ++k) sum += weights[r * columns + k] * in[k].at[lane];
      check_near(out[r].at[lane], sum);
    }
  }
}

void test_affine_of_pairs(const Kernels& simd, int rows, PairShape shape) {
  const int columns = 2 * shape.pairs;
  const std::vector<float> weights = random_values(rows * columns), bias = random_values(rows);
  const std::vector<Lanes> in = random_lanes(columns);
  std::vector<Lanes> panels, pairs(shape.size()), exact(rows), out = random_lanes(rows);
  add_panels(shape, weights, rows, panels);
  pair_up(shape, in.data(), pairs.data());
  simd.affine_of_pairs(panels.data(), bias.data(), rows, shape, pairs.data(), out.data());
  simd.affine(weights.data(), bias.data(), rows, columns, in.data(), exact.data());
  for (int i = 0; i < rows * kBlock; ++i) {
    check_near(out[i % rows].at[i / rows], exact[i % rows].at[i / rows], 2e-4);
  }
}

void test_logarithm(const Kernels& simd, float largest) {
  const std::vector<Lanes> values = random_lanes(3, 0, largest);
  std::vector<Lanes> logs = values;
  simd.logarithm(logs.data(), 3, 1e-4f);
  for (int i = 0; i < 3 * kBlock; ++i) {
    check_near(logs[i % 3].at[i / 3], std::log(values[i % 3].at[i / 3] + 1e-4), 1e-6);
  }
}

void test_log_mixture(const Kernels& simd, int streams, int count) {
  const std::vector<float> weights = random_values(streams * count, 1e-9f, count > 1 ? 1 : 2e-9f);
  const std::vector<Lanes> logs = random_lanes(streams * (1 + count), -90, 10);
  std::vector<Lanes> values = logs;
  for (int stream = 0; stream < streams; ++stream) {
    simd.exponentiate(&values[stream * (1 + count)], count);
  }
  Lanes found;
  simd.log_mixture(weights.data(), values.data(), streams, count, found);
  for (int lane = 0; lane < kBlock; ++lane) {
    double total = 0;
    for (int stream = 0, peak = 0; stream < streams; ++stream, peak += 1 + count) {
      double top = kImpossible, sum = 0;
      for (int i = 1; i <= count; ++i) top = std::max<double>(top, logs[peak + i].at[lane]);
      check(values[peak].at[lane] == top);
      for (int i = 1; i <= count; ++i) {
        const double log = logs[peak + i].at[lane];
        check_near(values[peak + i].at[lane] / std::exp(std::max(log - top, -60.0)), 1, 2e-5);
        sum += weights[stream * count + i - 1] * std::exp(log);
      }
      total += std::log(sum);
    }
    check_near(found.at[lane], total, 2e-5);
  }
}

void test_interleave(const Kernels& simd, int count) {
  const std::vector<float> values = random_values(kBlock * count);
  const float* rows[kBlock];
  for (int lane = 0; lane < kBlock; ++lane) rows[lane] = &values[lane * count];
  std::vector<Lanes> out(count);
  simd.interleave(rows, count, 2, out.data());
  for (int i = 0; i < kBlock * count; ++i) check(out[i % count].at[i / count] == 2 * values[i]);
}

}  // namespace

void test_kernels(const Kernels& simd) {
  for (bool flag : {false, true}) {
    test_power_spectrum(simd, 2, 16, flag);
    test_power_spectrum(simd, 32, 32, flag);
    test_power_spectrum(simd, 205, 256, flag);
    for (int rows = 1; rows <= 26; ++rows) {
      for (int columns : {0, 1, 13}) test_affine(simd, rows, columns, flag);
      if (simd.affine_of_pairs) test_affine_of_pairs(simd, rows, {5, flag ? 2 : 5});
    }
  }
  for (float largest : {0.f, 1.f, 1e30f}) test_logarithm(simd, largest);
  for (int count = 1; count <= 18; ++count) {
    for (int streams : {1, 3, 9}) test_log_mixture(simd, streams, count);
    test_interleave(simd, count);
  }
}

}  // namespace elocute::testing
