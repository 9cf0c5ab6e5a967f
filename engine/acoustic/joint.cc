// Computes the joint scores, and spares the mixtures of the phones that the network rules out.
#include "engine/acoustic/joint.h"

#include <span>
#include <utility>

namespace elocute {
namespace {

// How far below the network's best a state must stay through a block: all speech states for the
// block to be silent, and a phone's own for it to be ruled out.
constexpr float kSilenceMargin = -4, kPhoneMargin = -6.5f;

// These two copy their second argument. It then cannot overlap, and the loop becomes vector code.
void raise_to(Lanes& top, const Lanes& other) {
  const Lanes copy = other;
  for (int i = 0; i < kBlock; ++i) top.at[i] = std::max(top.at[i], copy.at[i]);
}

void to_ratio(Lanes& scores, const Lanes& best, float floor) {
  const Lanes copy = best;
  for (int i = 0; i < kBlock; ++i) scores.at[i] = std::max(scores.at[i] - copy.at[i], floor);
}

Lanes highest(std::span<const Lanes> rows) {
  Lanes top = rows[0];
  for (const Lanes& row : rows) raise_to(top, row);
  return top;
}

}  // namespace

JointScorer::JointScorer(StateScorer& mixtures, StateScorer& network, const JointOptions& options)
    : mixtures_(mixtures),
      network_(network),
      options_(options),
      mixture_ratios_(network.senones()),
      network_ratios_(network.senones()),
      ruled_out_(network.senones()),
      mixture_table_(network.senones(), mixtures.frames()) {
  const auto known = [&](int state) { return 0 <= state && state < network.senones(); };
  require(network.frames() == mixtures.frames(), "the two scorers heard different recordings");
  require(options.states > 0 && network.senones() % options.states == 0 &&
              network.senones() <= mixtures.senones() &&
              std::ssize(options.base_state) == mixtures.senones() &&
              std::ranges::all_of(options.base_state, known) && mixtures.senones() > 0,
          "the network's states do not match the mixtures'");
}

void JointScorer::listen_to_network() {
  const int count = network_.senones(), states = options_.states;
  for (int state = 0; state < count; ++state) network_.score(block_, state, network_ratios_[state]);
  const Lanes best = highest(network_ratios_);
  for (Lanes& scores : network_ratios_) to_ratio(scores, best, options_.floor);

  std::ranges::fill(garbage_.at, options_.floor);
  for (int first = 0; first < count; first += states) {
    const Lanes top = highest(std::span(network_ratios_).subspan(first, states));
    std::fill_n(&ruled_out_[first], states, std::ranges::max(top.at) < kPhoneMargin);
    if (first != options_.silence * states) raise_to(garbage_, top);
  }
  if (std::ranges::max(garbage_.at) < kSilenceMargin) std::ranges::fill(ruled_out_, true);
  for (float& score : garbage_.at) {
    score = options_.network_weight * score - options_.garbage_penalty;
  }
}

void JointScorer::listen_to_mixtures() {
  std::ranges::fill(best_mixture_.at, kImpossible);
  mixture_ratios_ = network_ratios_;
  for (int state = 0; state < std::ssize(ruled_out_); ++state) {
    if (ruled_out_[state]) continue;
    mixtures_.score(block_, state, mixture_ratios_[state]);
    raise_to(best_mixture_, mixture_ratios_[state]);
  }
  for (int state = 0; state < std::ssize(ruled_out_); ++state) {
    if (!ruled_out_[state]) to_ratio(mixture_ratios_[state], best_mixture_, options_.floor);
  }
  mixture_table_.write_block(block_, mixture_ratios_.data());
}

void JointScorer::score(int block, int senone, Lanes& out) {
  if (std::exchange(block_, block) != block) {
    listen_to_network();
    listen_to_mixtures();
  }
  const int base = options_.base_state[senone];
  if (base / options_.states == options_.background) {
    std::ranges::fill(out.at, -options_.background_penalty);
    return;
  }
  if (base / options_.states == options_.garbage) {
    out = garbage_;
    return;
  }
  Lanes ratios = mixture_ratios_[base];
  if (!ruled_out_[base] && senone != base) {
    mixtures_.score(block, senone, ratios);
    to_ratio(ratios, best_mixture_, options_.floor);
  }
  const Lanes neural = network_ratios_[base];
  for (int i = 0; i < kBlock; ++i) {
    ratios.at[i] = options_.mixture_weight * ratios.at[i] + options_.network_weight * neural.at[i];
  }
  out = ratios;
}

}  // namespace elocute
