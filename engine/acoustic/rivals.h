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

// `table` is [phones * states, frames], in natural logs. The result is [path length, phones + 1]:
// the best score over the phone's frames and up to `slack` of each neighbour's, with each phone in
// turn in the middle and, last, with none. Within that window the boundaries are free to move.
// What cannot fit is kImpossible.
std::vector<float> rival_scores(const Frames& table, int states, const PhonePath& path, int slack);

}  // namespace elocute
