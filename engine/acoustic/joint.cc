// Computes the joint scores, and spares the mixtures where the network hears only silence.
#include "engine/acoustic/joint.h"

namespace elocute {
namespace {

// A block is silent when every speech state stays this far below the network's best.
constexpr float kSilenceMargin = -4;

void raise_to(Lanes& top, const Lanes& other) {
  const Lanes copy = other;  // cannot overlap `top`, so the loop becomes vector code
  for (int i = 0; i < kBlock; ++i) top.at[i] = std::max(top.at[i], copy.at[i]);
}

}  // namespace

JointScorer::JointScorer(StateScorer& mixtures, StateScorer& network, const JointOptions& options)
    : mixtures_(mixtures),
      network_(network),
      options_(options),
      mixture_ratios_(network.senones()),
      network_ratios_(network.senones()),
      mixture_table_(network.senones(), mixtures.frames()) {
  const auto known = [&](int state) { return 0 <= state && state < network.senones(); };
  require(network.frames() == mixtures.frames(), "the two scorers heard different recordings");
  require(options.states > 0 && network.senones() <= mixtures.senones() &&
              std::ssize(options.base_state) == mixtures.senones() &&
              std::ranges::all_of(options.base_state, known) && mixtures.senones() > 0,
          "the network's states do not match the mixtures'");
}

Lanes JointScorer::to_ratios(std::vector<Lanes>& scores) const {
  Lanes best = scores[0];
  for (const Lanes& lanes : scores) raise_to(best, lanes);
  const float floor = options_.floor;
  for (Lanes& lanes : scores) {
    for (int i = 0; i < kBlock; ++i) lanes.at[i] = std::max(lanes.at[i] - best.at[i], floor);
  }
  return best;
}

void JointScorer::start_block(int block) {
  block_ = block;
  const int count = network_.senones();
  const auto is_speech = [&](int state) { return state / options_.states != options_.silence; };
  for (int state = 0; state < count; ++state) network_.score(block, state, network_ratios_[state]);
  to_ratios(network_ratios_);

  std::ranges::fill(garbage_.at, options_.floor);
  for (int state = 0; state < count; ++state) {
    if (is_speech(state)) raise_to(garbage_, network_ratios_[state]);
  }
  silent_ = std::ranges::max(garbage_.at) < kSilenceMargin;
  for (float& score : garbage_.at)
    score = options_.network_weight * score - options_.garbage_penalty;

  for (int state = 0; state < count; ++state) {
    if (silent_) {
      mixture_ratios_[state] = network_ratios_[state];
    } else {
      mixtures_.score(block, state, mixture_ratios_[state]);
    }
  }
  best_mixture_ = to_ratios(mixture_ratios_);
  mixture_table_.write_block(block, mixture_ratios_.data());
}

void JointScorer::score(int block, int senone, Lanes& out) {
  if (block != block_) start_block(block);
  const int base = options_.base_state[senone];
  if (base / options_.states == options_.background) {
    std::ranges::fill(out.at, -options_.background_penalty);
    return;
  }
  if (base / options_.states == options_.garbage) {
    out = garbage_;
    return;
  }
  if (silent_ || senone == base) {
    out = mixture_ratios_[base];
  } else {
    mixtures_.score(block, senone, out);
    for (int i = 0; i < kBlock; ++i) {
      out.at[i] = std::max(out.at[i] - best_mixture_.at[i], options_.floor);
    }
  }
  for (int i = 0; i < kBlock; ++i) {
    out.at[i] =
        options_.mixture_weight * out.at[i] + options_.network_weight * network_ratios_[base].at[i];
  }
}

}  // namespace elocute
