// A small Viterbi search per phone, with all the rivals side by side.
#include "engine/acoustic/rivals.h"

#include "engine/checkpoint.h"

namespace elocute {
namespace {

// scores[n] = the best score of a neighbour over the first n frames from the window's edge, ending
// in its state nearest to the middle. It may start in any state, since the edge cuts through it.
void score_neighbour(const Frames& table, int states, int phone, int edge, int direction,
                     std::vector<float>& scores) {
  std::vector<float> paths(states, 0.f);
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

}  // namespace

std::vector<float> rival_scores(const Frames& table, int states, const PhonePath& path, int slack) {
  require(states > 0 && table.rows() % states == 0 && slack >= 0, "the table has partial phones");
  const int phones = table.rows() / states, length = static_cast<int>(path.phones.size());
  require(std::ssize(path.bounds) == length + 1 && std::ranges::is_sorted(path.bounds) &&
              path.bounds.front() >= 0 && path.bounds.back() <= table.frames() &&
              std::ranges::all_of(path.phones, [=](int p) { return -1 <= p && p < phones; }),
          "the path does not lie in the table");

  const auto lent_by = [&](int i) {
    const bool known = 0 <= i && i < length && path.phones[i] >= 0;
    return known ? std::min(slack, path.bounds[i + 1] - path.bounds[i]) : 0;
  };
  std::vector<float> result(length * (phones + size_t{1}), kImpossible);
  std::vector<float> before, after, paths, column(phones);
  for (int i = 0; i < length; ++i) {
    checkpoint();
    const int start = path.bounds[i] - lent_by(i - 1), end = path.bounds[i + 1] + lent_by(i + 1);
    const int frames = end - start;
    before.assign(frames + 1, kImpossible);
    after.assign(frames + 1, kImpossible);
    before[0] = after[0] = 0;
    if (start < path.bounds[i])
      score_neighbour(table, states, path.phones[i - 1], start, 1, before);
    if (end > path.bounds[i + 1]) {
      score_neighbour(table, states, path.phones[i + 1], end - 1, -1, after);
    }

    float* best = &result[i * (phones + size_t{1})];
    paths.assign((states + 1) * phones, kImpossible);  // [entry and states, phones]
    for (int n = 0; n < frames; ++n) {
      std::fill_n(paths.begin(), phones, before[n]);
      for (int state = states - 1; state >= 0; --state) {
        for (int p = 0; p < phones; ++p) column[p] = table.row(p * states + state)[start + n];
        float* here = &paths[(state + 1) * phones];
        for (int p = 0; p < phones; ++p) here[p] = std::max(here[p], here[p - phones]) + column[p];
      }
      const float rest = after[frames - n - 1];
      for (int p = 0; p < phones; ++p)
        best[p] = std::max(best[p], paths[states * phones + p] + rest);
    }
    for (int n = 0; n <= frames; ++n)
      best[phones] = std::max(best[phones], before[n] + after[frames - n]);
  }
  return result;
}

}  // namespace elocute
