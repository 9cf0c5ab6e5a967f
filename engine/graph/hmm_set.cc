// Checks the tables once, so that the search can index them blindly.
#include "engine/graph/hmm_set.h"

#include <cmath>

#include "engine/frames.h"
#include "engine/index.h"

namespace elocute {
namespace {

std::vector<Arrivals> arrivals_of(std::span<const float> matrix, int states) {
  const auto from = [&](int source, int target) {
    return 0 <= source && source < states ? matrix[source * (states + 1) + target] : kImpossible;
  };
  std::vector<Arrivals> arrivals(states + 1);
  for (int state = states; state >= 0; --state) {
    for (int source = 0; source < states; ++source) {
      const float weight = from(source, state);
      const bool needed = source == state || source == state - 1;
      require(needed ? std::isfinite(weight)
                     : weight == kImpossible || (source == state - 2 && std::isfinite(weight)),
              "each state must loop and lead to the next, and may skip at most one");
    }
    int frames = -1;  // the exit takes no frame
    if (state < states) frames = arrivals[state + 1].frames_to_leave + 1;
    if (state + 2 <= states && arrivals[state + 2].skip != kImpossible) {
      frames = std::min(frames, arrivals[state + 2].frames_to_leave + 1);
    }
    const float step = state ? from(state - 1, state) : 0;
    arrivals[state] = {from(state, state), step, from(state - 2, state), frames};
  }
  return arrivals;
}

}  // namespace

HmmSet::HmmSet(const HmmParameters& parameters)
    : phones_(parameters.phones),
      states_(parameters.states),
      silence_(parameters.silence),
      filler_(parameters.filler),
      hmm_of_context_(parameters.hmm_of_context.begin(), parameters.hmm_of_context.end()),
      senones_(parameters.senones.begin(), parameters.senones.end()),
      matrix_of_hmm_(parameters.matrix_of_hmm.begin(), parameters.matrix_of_hmm.end()) {
  require(states_ > 0 && std::ssize(filler_) == phones_ && 0 <= silence_ && silence_ < phones_ &&
              filler_[silence_],
          "the phone set needs states and a silence");
  const size_t phones = phones_, matrix_size = states_ * (states_ + size_t{1});
  require(hmm_of_context_.size() == 4 * phones * phones * phones &&
              senones_.size() == matrix_of_hmm_.size() * states_ &&
              all_below(hmm_of_context_, matrix_of_hmm_.size()) && std::ranges::min(senones_) >= 0,
          "the triphone table does not match the HMMs");
  require(parameters.transitions.size() % matrix_size == 0 &&
              all_below(matrix_of_hmm_, parameters.transitions.size() / matrix_size),
          "a phone names a missing transition matrix");
  senone_count_ = std::ranges::max(senones_) + 1;
  for (size_t first = 0; first < parameters.transitions.size(); first += matrix_size) {
    const auto more = arrivals_of(parameters.transitions.subspan(first, matrix_size), states_);
    arrivals_.insert(arrivals_.end(), more.begin(), more.end());
    fewest_frames_ = std::min(fewest_frames_, 1 + more.front().frames_to_leave);
  }
}

}  // namespace elocute
