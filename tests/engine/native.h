// What the files of the native test program share: checks, random numbers and tiny models.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <source_location>

#include "engine/acoustic/mixtures.h"
#include "engine/acoustic/network.h"
#include "engine/frontend/front_end.h"
#include "engine/graph/graph.h"

namespace elocute::testing {

using Place = std::source_location;

// One frame, and both sides of a block's edge.
inline constexpr int kFrameCounts[] = {1, 15, 16, 17, 49};

inline void check(bool condition, Place place = Place::current()) {
  if (condition) return;
  std::fprintf(stderr, "%s:%u: failed\n", place.file_name(), place.line());
  std::_Exit(1);
}

// The tolerance is absolute up to 1, and relative above.
inline void check_near(double found, double expected, double tolerance = 1e-4,
                       Place place = Place::current()) {
  if (found == expected) return;
  const bool near = std::isfinite(expected) &&
                    std::abs(found - expected) <= tolerance * std::max(1.0, std::abs(expected));
  if (!near) std::fprintf(stderr, "found %.9g, expected %.9g\n", found, expected);
  check(near, place);
}

inline thread_local std::mt19937 generator;

inline int random_below(int limit) { return static_cast<int>(generator() % limit); }

inline std::vector<float> random_values(size_t count, float low = -1, float high = 1) {
  std::vector<float> values(count);
  for (float& value : values) value = std::uniform_real_distribution(low, high)(generator);
  return values;
}

inline Frames random_frames(int rows, int count, float low = -1, float high = 1) {
  Frames frames(rows, count);
  for (int r = 0; r < rows; ++r) std::ranges::copy(random_values(count, low, high), frames.row(r));
  return frames;
}

// A row's value, with the edge frames repeated.
inline double at(const Frames& frames, int row, int frame) {
  return frames.row(row)[std::clamp(frame, 0, frames.frames() - 1)];
}

// Senone s takes codebook s % codebooks.
struct RandomMixtures {
  RandomMixtures(std::vector<int> widths, int gaussians, int codebooks, int senones);
  std::vector<float> means, variances, weights;
  MixtureParameters parameters;
};

FrontEndOptions front_end_options();  // 13 cepstra with two derivatives
Layer random_layer(int inputs, int outputs, Layer shape);

// Phone 0 is silence. Each context takes one of the HMMs at random.
inline constexpr int kPhones = 4, kHmms = 9;
std::shared_ptr<const HmmSet> random_hmms(int states);

extern const Kernels kWide;

void test_kernels(const Kernels& simd);
void test_front_end();
void test_prosody();
void test_acoustics();
void test_search();
void test_decoder();
void test_training();
void test_threads();

}  // namespace elocute::testing
