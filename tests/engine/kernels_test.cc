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

void test_log_sum(const Kernels& simd, int count) {
  const std::vector<float> weights = random_values(count, 1e-7f, 1);
  const std::vector<Lanes> logs = random_lanes(count, -90, 10), before = random_lanes(1);
  std::vector<Lanes> values = logs;
  Lanes peak, total = before[0];
  simd.exponentiate(values.data(), count, peak);
  simd.add_log_sum(weights.data(), values.data(), count, peak, total);
  for (int lane = 0; lane < kBlock; ++lane) {
    double top = kImpossible, sum = 0;
    for (const Lanes& lanes : logs) top = std::max<double>(top, lanes.at[lane]);
    check(peak.at[lane] == top);
    for (int i = 0; i < count; ++i) {
      check_near(values[i].at[lane] / std::exp(std::max(logs[i].at[lane] - top, -60.0)), 1, 2e-5);
      sum += weights[i] * std::exp(1.0 * logs[i].at[lane]);
    }
    check_near(total.at[lane], before[0].at[lane] + std::log(sum), 2e-5);
  }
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
  for (int count = 1; count <= 18; ++count) test_log_sum(simd, count);
}

}  // namespace elocute::testing
