// Interpolates between the even frames' scores.
// One block of even frames serves two blocks of the recording.
#include "engine/acoustic/half_rate.h"

namespace elocute {
namespace {

Frames even_frames(const Frames& features) {
  Frames even(features.rows(), (features.frames() + 1) / 2);
  for (int r = 0; r < even.rows(); ++r) {
    for (int t = 0; t < even.frames(); ++t) even.row(r)[t] = features.row(r)[2 * t];
  }
  return even;
}

}  // namespace

HalfRateScorer::HalfRateScorer(const MixtureModel& model, const Frames& features)
    : frames_(features.frames()),
      even_(even_frames(features)),
      mixtures_(model, even_),
      cache_(mixtures_) {}

void HalfRateScorer::score(int block, int senone, Lanes& out) {
  cache_.move_to(block / 2 * kBlock);
  const float* known = cache_.scores(senone).at;
  float half[kBlock / 2 + 1];
  std::copy_n(known + block % 2 * kBlock / 2, kBlock / 2, half);
  half[kBlock / 2] = known[block % 2 ? kBlock - 1 : kBlock / 2];
  for (int i = 0; i < kBlock / 2; ++i) {
    out.at[2 * i] = half[i];
    out.at[2 * i + 1] = 0.5f * (half[i] + half[i + 1]);
  }
}

}  // namespace elocute
