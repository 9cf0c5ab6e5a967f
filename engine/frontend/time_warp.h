// Matches the frames of two recordings of the same words, by dynamic time warping.
#pragma once

#include <span>
#include <vector>

#include "engine/frames.h"

namespace elocute {

// For each frame of `from`, the place in `to` at which it starts, and last the end of `to`.
// `guide` is a first guess at a frame of `to` for each, in order. The match stays within about
// `reach` frames of it, so time and memory grow only with the lengths. `stiffness` is the price of
// a step that advances in one recording alone, in the unit of the features' Euclidean distance.
// The larger that unit, the more the best path alone decides.
std::vector<float> warp_time(const Frames& from, const Frames& to, std::span<const int> guide,
                             int reach, float stiffness);

}  // namespace elocute
