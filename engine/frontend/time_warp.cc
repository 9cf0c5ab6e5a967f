// The answer is the mean over all paths, each weighed by exp(-cost): where two are nearly as cheap,
// the best alone would jump between them. A diagonal step counts its distance twice, so that no
// path is cheaper for being shorter.
#include "engine/frontend/time_warp.h"

#include <cmath>
#include <utility>

#include "engine/checkpoint.h"

namespace elocute {
namespace {

// Of the paths to a pair of frames, the shares that came by each step. The rest moved only in `to`.
struct Step {
  float both, only_from;
};

// The frames [low, high) of `to` that one frame of `from` may match, and where its steps are kept.
struct Band {
  int low, high;
  size_t offset;
};

std::vector<Band> bands_around(std::span<const int> guide, int reach, int frames) {
  std::vector<Band> bands;
  const int last = static_cast<int>(guide.size()) - 1;
  size_t offset = 0;
  for (int t = 0; t <= last; ++t) {
    const int low = t < reach ? 0 : std::max(guide[t - reach] - reach, 0);
    const int high = t + reach > last ? frames : std::min(guide[t + reach] + reach, frames);
    bands.push_back({low, high, offset});
    offset += high - low;
  }
  return bands;
}

std::vector<Step> likely_steps(const Frames& from, const Frames& to, std::span<const Band> bands,
                               float stiffness) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  std::vector<Step> steps;
  std::vector<double> before = {0}, now;
  std::vector<float> squares;
  Band above = {-1, 0, 0};
  for (int t = 0; t < from.frames(); ++t) {
    checkpoint();
    const Band band = bands[t];
    squares.assign(band.high - band.low, 0);
    for (int r = 0; r < from.rows(); ++r) {
      const float value = from.row(r)[t], *others = to.row(r) + band.low;
      for (size_t i = 0; i < squares.size(); ++i) {
        squares[i] += (value - others[i]) * (value - others[i]);
      }
    }
    const auto earlier = [&](int u) {
      return above.low <= u && u < above.high ? before[u - above.low] : kNever;
    };
    now.clear();
    for (int u = band.low; u < band.high; ++u) {
      const double distance = std::sqrt(squares[u - band.low]);
      require(std::isfinite(distance), "a feature is out of range");
      const double costs[] = {earlier(u - 1) + distance, earlier(u) + stiffness,
                              now.empty() ? kNever : now.back() + stiffness};
      const double least = std::ranges::min(costs);
      float weights[3];
      for (int i = 0; i < 3; ++i) {
        const float excess = static_cast<float>(std::min(costs[i] - least, 99.0));
        weights[i] = excess > 15 ? 0 : std::exp(-excess);
      }
      const float total = weights[0] + weights[1] + weights[2];
      steps.push_back({weights[0] / total, weights[1] / total});
      now.push_back(least - std::log(total) + distance);
    }
    std::swap(before, now);
    above = band;
  }
  return steps;
}

}  // namespace

std::vector<float> warp_time(const Frames& from, const Frames& to, std::span<const int> guide,
                             int reach, float stiffness) {
  require(from.rows() == to.rows() && from.frames() > 0, "the features do not match");
  require(0 < reach && reach <= 1000 && 0 <= stiffness && std::isfinite(stiffness),
          "the reach or the stiffness is out of range");
  require(std::ssize(guide) == from.frames() && std::ranges::is_sorted(guide) &&
              guide.front() >= 0 && guide.back() < to.frames(),
          "the guide must give a frame for each frame, in order");
  const std::vector<Band> bands = bands_around(guide, reach, to.frames());
  const std::vector<Step> steps = likely_steps(from, to, bands, stiffness);

  // All the paths end in the last pair. Their weight flows back from there.
  std::vector<float> starts(from.frames() + 1, static_cast<float>(to.frames()));
  std::vector<double> here(to.frames() + 1), above(to.frames() + 1);  // at u + 1
  here.back() = 1;
  for (int t = from.frames() - 1; t >= 0; --t, std::swap(here, above)) {
    if (t % 256 == 0) checkpoint();
    double start = 0;
    for (int u = bands[t].high - 1; u >= bands[t].low; --u) {
      const double weight = std::exchange(here[u + 1], 0);
      if (weight < 1e-12) continue;
      const Step step = steps[bands[t].offset + (u - bands[t].low)];
      const double both = weight * step.both, only_from = weight * step.only_from;
      above[u] += both;
      above[u + 1] += only_from;
      if (u > bands[t].low) here[u] += weight - both - only_from;
      start += both * u + only_from * (u + 0.5);
    }
    starts[t] = std::min(static_cast<float>(start), starts[t + 1]);
  }
  return starts;
}

}  // namespace elocute
