// Walks the lexical tree a phone at a time, keeping its best branches.
//
// A branch holds the score with which it can end at each frame. The phone loop, run backwards, says
// how well the rest of the recording can go from any frame if it starts with a given phone. So one
// sum of two vectors ranks a branch's next phone, and only the winners are aligned.
#include <queue>
#include <utility>

#include "engine/checkpoint.h"
#include "engine/search/shortlist.h"

namespace elocute {
namespace {

// What a phone of the loop pays, since it is freer than the phones of any word.
constexpr float kLoopPenalty = 14;

// Each row has a score for every boundary between frames, from before the first to after the last.
Frames boundary_rows(int rows, const Frames& table) {
  Frames scores(rows, table.frames() + 1);
  std::fill_n(scores.row(0), rows * scores.stride(), kImpossible);
  return scores;
}

// Row p: the best score of all later frames, if phone p starts here. The last row: if any may.
Frames loop_backwards(const HmmSet& hmms, const Frames& table, bool fillers_only) {
  const int phones = hmms.phones(), states = hmms.states();
  Frames rest = boundary_rows(phones + 1, table);
  float* const any = rest.row(phones);
  any[table.frames()] = 0;
  std::vector<float> later(phones * (states + 1), kImpossible);  // per state, then the exit
  for (int t = table.frames() - 1; t >= 0; --t) {
    for (int phone = 0; phone < phones; ++phone) {
      if (fillers_only && !hmms.is_filler(phone)) continue;
      const Arrivals* arrivals = hmms.arrivals(hmms.alone(phone));
      const int* senones = hmms.senones(hmms.alone(phone));
      float* score = &later[phone * (states + 1)];
      score[states] = any[t + 1];
      for (int s = 0; s < states; ++s) {
        float best = std::max(score[s] + arrivals[s].stay, score[s + 1] + arrivals[s + 1].step);
        if (s + 2 <= states) best = std::max(best, score[s + 2] + arrivals[s + 2].skip);
        score[s] = best + table.row(senones[s])[t];
      }
      rest.row(phone)[t] = score[0];
      any[t] = std::max(any[t], score[0] - kLoopPenalty);
    }
  }
  return rest;
}

// Takes a phone through all the frames, one state at a time. Less the cost of having stayed in a
// state since the first frame, its score is a running maximum, which spares each frame an addition
// that would have to wait for the frame before.
class PhoneAligner {
 public:
  PhoneAligner(const HmmSet& hmms, const Frames& table)
      : hmms_(hmms),
        stayed_(hmms.phones() * hmms.states(), table.frames()),
        entered_(stayed_),
        scratch_(boundary_rows(hmms.states(), table)) {
    for (int row = 0; row < stayed_.rows(); ++row) {
      const int hmm = hmms.alone(row / hmms.states()), state = row % hmms.states();
      const float* heard = table.row(hmms.senones(hmm)[state]);
      const float stay = hmms.arrivals(hmm)[state].stay;
      float sum = 0;
      for (int t = 0; t < table.frames(); ++t) {
        stayed_.row(row)[t] = sum += stay + heard[t];
        entered_.row(row)[t] = heard[t] - sum;
      }
    }
  }

  // The scores with which the phone can end, given those with which it can start.
  void align(int phone, const float* starts, float* ends) {
    const Arrivals* arrivals = hmms_.arrivals(hmms_.alone(phone));
    const int frames = stayed_.frames(), states = hmms_.states();
    const float *before = starts, *two_before = starts;
    for (int s = 0; s < states; ++s) {
      const float *stayed = stayed_.row(phone * states + s),
                  *entered = entered_.row(phone * states + s);
      const float step = arrivals[s].step, skip = arrivals[s].skip;
      float* const out = scratch_.row(s) + 1;
      for (int t = 0; t < frames; ++t) {
        out[t] = std::max(before[t] + step, two_before[t] + skip) + entered[t];
      }
      float best = kImpossible;
#pragma GCC unroll 4
      for (int t = 0; t < frames; ++t) out[t] = (best = std::max(best, out[t])) + stayed[t];
      two_before = std::exchange(before, out - 1);
    }
    const float step = arrivals[states].step, skip = arrivals[states].skip;
    for (int t = 0; t <= frames; ++t) ends[t] = std::max(before[t] + step, two_before[t] + skip);
  }

 private:
  const HmmSet& hmms_;
  Frames stayed_, entered_, scratch_;
};

float best_sum(const float* first, const float* second, size_t count) {
  float best[kBlock];
  std::ranges::fill(best, kImpossible);
  for (size_t at = 0; at < count; at += kBlock) {
#pragma GCC unroll 1
    for (int i = 0; i < kBlock; ++i) best[i] = std::max(best[i], first[at + i] + second[at + i]);
  }
  for (int half = kBlock / 2; half; half /= 2) {
    for (int i = 0; i < half; ++i) best[i] = std::max(best[i], best[half + i]);
  }
  return best[0];
}

// Pronunciations [first, last), and the row that holds their scores before their newest phone.
struct Branch {
  float promise;
  int parent, phone, first, last;
};

}  // namespace

std::vector<int> select_by_string(const Vocabulary& vocabulary, const HmmSet& hmms,
                                  const Frames& table, int count) {
  require(count > 0 && vocabulary.highest_phone() < hmms.phones() &&
              hmms.senone_count() <= table.rows(),
          "the short list's size, phones or scores are out of range");
  const int width = std::clamp(vocabulary.size(), 1, count);
  const Frames rest = loop_backwards(hmms, table, false), tail = loop_backwards(hmms, table, true);
  PhoneAligner aligner(hmms, table);
  Frames ends = boundary_rows(width, table), starts = ends;
  starts.row(0)[0] = 0;
  aligner.align(hmms.silence(), starts.row(0), ends.row(0));
  ends.row(0)[0] = 0;

  std::priority_queue<std::pair<float, int>> words;  // negated score, so the worst is on top
  std::vector<Branch> branches = {{0, 0, 0, 0, vocabulary.size()}}, longer;
  for (int position = 0; !branches.empty(); ++position) {
    checkpoint();
    longer.clear();
    for (int row = 0; row < std::ssize(branches); ++row) {
      const auto grow = [&](int phone, int first, int last) {
        const float* after = phone == kNone ? tail.row(hmms.phones()) : rest.row(phone);
        const float promise = best_sum(ends.row(row), after, ends.stride());
        if (promise <= (std::ssize(words) < count ? kImpossible : -words.top().first)) return;
        if (phone != kNone) return longer.push_back({promise, row, phone, first, last});
        for (int i = first; i < last; ++i) words.emplace(-promise, i);
        while (std::ssize(words) > count) words.pop();
      };
      vocabulary.split(branches[row].first, branches[row].last, position, std::identity(), grow);
    }
    if (std::ssize(longer) > width) {
      std::ranges::nth_element(longer, longer.begin() + width, std::greater(), &Branch::promise);
      longer.resize(width);
    }
    std::swap(branches, longer);
    std::swap(starts, ends);
    for (int row = 0; row < std::ssize(branches); ++row) {
      const Branch& branch = branches[row];
      aligner.align(branch.phone, starts.row(branch.parent), ends.row(row));
    }
  }

  std::vector<int> kept;
  for (; !words.empty(); words.pop()) kept.push_back(words.top().second);
  return kept;
}

}  // namespace elocute
