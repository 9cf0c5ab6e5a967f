// The forward pass keeps the states within the beam. The backward pass then needs no acoustics: a
// state hands its posterior to its predecessors in proportion to what each brought to it.
#include "engine/train/forward_backward.h"

#include <cmath>

#include "engine/acoustic/score_cache.h"
#include "engine/checkpoint.h"
#include "engine/train/chain.h"

namespace elocute {
namespace {

constexpr double kLeastVisit = 1e-3, kNegligible = 1e-12;

// A state that survived a frame. Both probabilities are scaled by factors common to the frame.
struct Cell {
  int state;
  double arrived;  // before the frame is heard
  double forward;  // after
};

class Trellis {
 public:
  Trellis(const Graph& graph, StateScorer& scorer, float beam, int max_active)
      : chain_(graph),
        scorer_(scorer),
        beam_(beam),
        max_active_(max_active),
        flow_(chain_.size()),
        scores_(scorer) {}

  Occupancy run() {
    spread(chain_.entries(), 1);
    for (int frame = 0; frame < scorer_.frames(); ++frame) {
      if (!hear(frame)) return {};
      if (frame + 1 == scorer_.frames()) break;
      for (const Cell& cell : cells(frame)) spread(chain_.steps(cell.state), cell.forward);
    }
    double ending = 0;
    for (const Cell& cell : cells(scorer_.frames() - 1)) {
      ending += cell.forward * chain_.state(cell.state).ending;
    }
    if (!(ending > 0)) return {};
    return {log_scale_ + std::log(ending), backward(ending)};
  }

 private:
  std::span<const Cell> cells(int frame) const {
    return {cells_.data() + first_cell_[frame], cells_.data() + first_cell_[frame + 1]};
  }

  void spread(std::span<const Chain::Step> steps, double probability) {
    for (const auto& [target, onward] : steps) {
      const double amount = probability * onward;
      if (amount > 0 && flow_[target] == 0) reached_.push_back(target);
      flow_[target] += amount;
    }
  }

  // Turns the states that were reached into this frame's cells. False if none can end in time.
  bool hear(int frame) {
    const int frames_left = scorer_.frames() - 1 - frame;
    float loudest = kImpossible;
    fresh_.clear();
    scores_.move_to(frame);
    for (int state : reached_) {
      if (chain_.state(state).frames_after <= frames_left) {
        const float heard = scores_.score(chain_.state(state).senone);
        fresh_.push_back({state, flow_[state], heard});
        loudest = std::max(loudest, heard);
      }
      flow_[state] = 0;
    }
    reached_.clear();
    double best = 0;
    for (Cell& cell : fresh_) {
      cell.forward = cell.arrived * std::exp(std::max(cell.forward - loudest, -700.));
      best = std::max(best, cell.forward);
    }
    if (!(best > 1e-300)) return false;
    if (std::ssize(fresh_) > max_active_) {
      std::ranges::nth_element(fresh_, fresh_.begin() + max_active_, std::greater(),
                               &Cell::forward);
      fresh_.resize(max_active_);
    }
    const double scale = 1 / best;
    for (const Cell& cell : fresh_) {
      if (cell.forward < best * floor_ || cell.forward == 0) continue;
      cells_.push_back({cell.state, cell.arrived, cell.forward * scale});
    }
    first_cell_.push_back(cells_.size());
    log_scale_ += loudest + std::log(best);
    return true;
  }

  // Here `flow_` holds each state's posterior at the next frame, over what arrived in it.
  std::vector<Visit> backward(double ending) {
    std::vector<Visit> visits;
    std::vector<Chain::Step> later, now;
    for (int frame = scorer_.frames() - 1; frame >= 0; --frame) {
      if (frame % kBlock == 0) checkpoint();
      for (const Cell& cell : cells(frame)) {
        const Chain::State& state = chain_.state(cell.state);
        const auto steps = chain_.steps(cell.state);
        double onward = frame + 1 == scorer_.frames() ? state.ending / ending : 0;
        for (const Chain::Step& step : steps) onward += step.probability * flow_[step.target];
        const double weight = cell.forward * onward;
        if (weight < kNegligible) continue;
        now.push_back({cell.state, weight / cell.arrived});
        if (weight < kLeastVisit) continue;
        const double stay = cell.forward * steps[0].probability * flow_[cell.state];
        visits.push_back({frame, state.phone, state.hmm, state.state, state.senone,
                          static_cast<float>(weight), static_cast<float>(stay)});
      }
      for (const Chain::Step& step : later) flow_[step.target] = 0;
      for (const Chain::Step& step : now) flow_[step.target] = step.probability;
      later.swap(now);
      now.clear();
    }
    std::ranges::reverse(visits);
    return visits;
  }

  const Chain chain_;
  StateScorer& scorer_;
  const float beam_;
  const int max_active_;
  const double floor_ = std::exp(-double{beam_});
  double log_scale_ = 0;
  std::vector<double> flow_;  // per state
  std::vector<int> reached_;
  std::vector<Cell> fresh_, cells_;
  std::vector<size_t> first_cell_ = {0};
  ScoreCache scores_;
};

}  // namespace

Occupancy forward_backward(const Graph& graph, StateScorer& scorer, float beam, int max_active) {
  require(0 <= beam && beam <= kWidestBeam && max_active > 0,
          "the beam or the number of active states is out of range");
  require(graph.hmms().senone_count() <= scorer.senones(), "the scorer lacks the graph's senones");
  if (scorer.frames() == 0) return {};
  return Trellis(graph, scorer, beam, max_active).run();
}

}  // namespace elocute
