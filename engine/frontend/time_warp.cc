// A diagonal step counts its distance twice, so that no path is cheaper for being shorter.
#include "engine/frontend/time_warp.h"

#include <cmath>
#include <cstdint>

#include "engine/checkpoint.h"

namespace elocute {
namespace {

enum Step : uint8_t { kBoth, kOnlyFrom, kOnlyTo };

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

std::vector<Step> cheapest_steps(const Frames& from, const Frames& to, std::span<const Band> bands,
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
      const double* best = std::ranges::min_element(costs);
      steps.push_back(static_cast<Step>(best - costs));
      now.push_back(*best + distance);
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
  const std::vector<Step> steps = cheapest_steps(from, to, bands, stiffness);

  // Frames that match the same one share it evenly.
  std::vector<float> starts(from.frames() + 1, static_cast<float>(to.frames()));
  for (int t = from.frames() - 1, u = to.frames() - 1; t >= 0; --t, --u) {
    const auto step = [&] { return steps[bands[t].offset + (u - bands[t].low)]; };
    const int stop = t + 1, end = u + 1;
    for (Step taken; (taken = step()) != kBoth;) --(taken == kOnlyTo ? u : t);
    for (int i = t; i < stop; ++i) {
      starts[i] = static_cast<float>(u + static_cast<double>(end - u) * (i - t) / (stop - t));
    }
  }
  return starts;
}

}  // namespace elocute
