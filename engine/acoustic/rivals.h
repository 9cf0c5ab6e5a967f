// How well every other phone would have fitted in the place of each aligned one.
#pragma once

#include <span>

#include "engine/frames.h"

namespace elocute {

// Consecutive phones of a path: phone i covers frames [bounds[i], bounds[i + 1]). A phone of -1
// is an unknown sound, which lends no frames to its neighbours.
struct PhonePath {
  std::span<const int> phones, bounds;
};

// `table` is [phones * states, frames], in natural logs, with at most three states. The result is
// [places, phones + 1]: the best score over the frames of that place on the path and up to `slack`
// of each neighbour's, with each phone in turn in the middle and, last, with none. Within that
// window the boundaries are free to move. What cannot fit is kImpossible.
std::vector<float> rival_scores(const Frames& table, int states, const PhonePath& path, int slack,
                                std::span<const int> places);

// For each place, the score of its own phone without slack.
std::vector<float> own_scores(const Frames& table, int states, const PhonePath& path);

}  // namespace elocute
