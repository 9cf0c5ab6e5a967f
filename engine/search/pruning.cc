// A histogram finds the cut roughly, so that only the few scores in its bin have to be compared.
#include "engine/search/pruning.h"

namespace elocute {

float raise_floor(std::span<const float> scores, float floor, float best, int count,
                  std::vector<float>& close) {
  if (std::ssize(scores) <= count || best <= floor) return floor;
  constexpr int kBins = 128;
  const float scale = kBins / std::clamp(best - floor, 1.f, 1024.f);
  const auto bin_of = [&](float score) {
    return static_cast<int>(std::min((best - score) * scale, float{kBins}));
  };
  int histogram[kBins + 1] = {}, bin = 0;
  for (float score : scores) ++histogram[bin_of(score)];
  while (histogram[bin] < count) count -= histogram[bin++];

  close.clear();
  for (float score : scores) {
    if ((bin_of(score) == bin) & (score >= floor)) close.push_back(score);
  }
  if (std::ssize(close) < count) return floor;
  std::ranges::nth_element(close, close.begin() + count - 1, std::greater());
  return close[count - 1];
}

}  // namespace elocute
