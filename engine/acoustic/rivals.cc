// A small Viterbi search for each rival in each place.
#include "engine/acoustic/rivals.h"

#include <array>

#include "engine/checkpoint.h"

namespace elocute {
namespace {

constexpr int kMostRivalStates = 3;

// The frames that a phone and its neighbours share.
struct Surroundings {
  int start, frames;
  std::vector<float> before, after;  // the neighbours' best scores over the first and last n frames
};

// scores[n] = the best score of a neighbour over the first n frames from the window's edge, ending
// in its state nearest to the middle. It may start in any state, since the edge cuts through it.
void score_neighbour(const Frames& table, int states, int phone, int edge, int direction,
                     std::vector<float>& scores) {
  float paths[kMostRivalStates] = {};
  scores[0] = kImpossible;
  for (int n = 1; n < std::ssize(scores); ++n) {
    for (int i = states - 1; i >= 0; --i) {
      const int state = direction > 0 ? i : states - 1 - i;
      paths[i] = std::max(paths[i], paths[std::max(i - 1, 0)]) +
                 table.row(phone * states + state)[edge + direction * (n - 1)];
    }
    scores[n] = paths[states - 1];
  }
}

Surroundings surround(const Frames& table, int states, const PhonePath& path, int slack, int i) {
  const auto lent_by = [&](int other) {
    const bool known = 0 <= other && other < std::ssize(path.phones) && path.phones[other] >= 0;
    return known ? std::min(slack, path.bounds[other + 1] - path.bounds[other]) : 0;
  };
  const int start = path.bounds[i] - lent_by(i - 1), end = path.bounds[i + 1] + lent_by(i + 1);
  std::vector<float> before(end - start + 1, kImpossible);
  before[0] = 0;
  std::vector<float> after = before;
  if (lent_by(i - 1)) score_neighbour(table, states, path.phones[i - 1], start, 1, before);
  if (lent_by(i + 1)) score_neighbour(table, states, path.phones[i + 1], end - 1, -1, after);
  return {start, end - start, std::move(before), std::move(after)};
}

// With the states counted at compile time, their paths stay in registers.
template <int kCount>
float score_middle(const Frames& table, int phone, const Surroundings& around) {
  const float* scores = table.row(phone * kCount) + around.start;
  float paths[kCount], best = kImpossible;
  std::ranges::fill(paths, kImpossible);
  for (int n = 0; n < around.frames; ++n) {
    for (int state = kCount - 1; state >= 0; --state) {
      const float entering = state ? paths[state - 1] : around.before[n];
      paths[state] = std::max(paths[state], entering) + scores[state * table.stride() + n];
    }
    best = std::max(best, paths[kCount - 1] + around.after[around.frames - n - 1]);
  }
  return best;
}

constexpr std::array kScoreMiddle = {score_middle<1>, score_middle<2>, score_middle<3>};
static_assert(kScoreMiddle.size() == kMostRivalStates);

float score_no_middle(const Surroundings& around) {
  float best = kImpossible;
  for (int n = 0; n <= around.frames; ++n) {
    best = std::max(best, around.before[n] + around.after[around.frames - n]);
  }
  return best;
}

// Returns the number of phones in the table.
int check_path(const Frames& table, int states, const PhonePath& path) {
  require(0 < states && states <= kMostRivalStates && table.rows() % states == 0,
          "the table must have whole phones of one to three states");
  const int phones = table.rows() / states;
  require(path.bounds.size() == path.phones.size() + 1 && std::ranges::is_sorted(path.bounds) &&
              path.bounds.front() >= 0 && path.bounds.back() <= table.frames() &&
              std::ranges::all_of(path.phones, [=](int p) { return -1 <= p && p < phones; }),
          "the path does not lie in the table");
  return phones;
}

}  // namespace

std::vector<float> own_scores(const Frames& table, int states, const PhonePath& path) {
  check_path(table, states, path);
  std::vector<float> scores(path.phones.size(), kImpossible);
  for (int i = 0; i < std::ssize(scores); ++i) {
    if (path.phones[i] < 0) continue;
    scores[i] =
        kScoreMiddle[states - 1](table, path.phones[i], surround(table, states, path, 0, i));
  }
  return scores;
}

std::vector<float> rival_scores(const Frames& table, int states, const PhonePath& path, int slack,
                                std::span<const int> places) {
  const int phones = check_path(table, states, path);
  const auto on_path = [&](int i) { return 0 <= i && i < std::ssize(path.phones); };
  require(slack >= 0 && std::ranges::all_of(places, on_path), "a place or the slack is wrong");
  std::vector<Surroundings> windows;
  windows.reserve(places.size());
  for (int i : places) windows.push_back(surround(table, states, path, slack, i));
  std::vector<float> result(places.size() * (phones + 1));
  for (int phone = 0; phone <= phones; ++phone) {  // outermost, so that the table is read in order
    checkpoint();
    for (size_t i = 0; i < windows.size(); ++i) {
      result[i * (phones + 1) + phone] = phone < phones
                                             ? kScoreMiddle[states - 1](table, phone, windows[i])
                                             : score_no_middle(windows[i]);
    }
  }
  return result;
}

}  // namespace elocute
