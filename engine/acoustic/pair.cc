// Copies the HMMs that the paired phones use into one set, and routes each senone to its scorer.
#include "engine/acoustic/pair.h"

#include "engine/checkpoint.h"
#include "engine/index.h"
#include "engine/simd/kernels.h"

namespace elocute {
namespace {

constexpr int kPositions = 4;

// The tables of the paired set, in which each HMM has a transition matrix of its own.
struct PairedTables {
  std::vector<int> hmm_of_context, senones, matrix_of_hmm;
  std::vector<float> transitions;

  int copy_hmm(const HmmSet& source, int hmm, int first_senone) {
    const int states = source.states();
    const Arrivals* arrivals = source.arrivals(hmm);
    for (int from = 0; from < states; ++from) {
      senones.push_back(first_senone + source.senones(hmm)[from]);
      for (int to = 0; to <= states; ++to) {
        const float by_length[] = {arrivals[to].stay, arrivals[to].step, arrivals[to].skip};
        transitions.push_back(from <= to && to <= from + 2 ? by_length[to - from] : kImpossible);
      }
    }
    matrix_of_hmm.push_back(static_cast<int>(matrix_of_hmm.size()));
    return matrix_of_hmm.back();
  }
};

}  // namespace

HmmSet pair_hmms(const HmmSet& first, const HmmSet& second, const PairedPhones& phones) {
  const int count = static_cast<int>(phones.in_first.size());
  require(first.states() == second.states(), "the two sets differ in states per phone");
  require(count >= first.phones() && std::ssize(phones.in_second) == count &&
              all_below(phones.in_first, first.phones()) &&
              all_below(phones.in_second, second.phones()) &&
              phones.first_senones >= first.senone_count(),
          "the paired phones do not match the two sets");
  PairedTables tables;
  std::vector<bool> filler(count);
  std::vector<int> copies[2];  // per set and HMM, its number in the tables, or -1
  for (int position = 0; position < kPositions; ++position) {
    for (int phone = 0; phone < count; ++phone) {
      checkpoint();
      const bool is_second = phone >= first.phones();
      const HmmSet& source = is_second ? second : first;
      const std::vector<int>& own = is_second ? phones.in_second : phones.in_first;
      std::vector<int>& copy = copies[is_second];
      filler[phone] = source.is_filler(own[phone]);
      for (int left : own) {
        for (int right : own) {
          const int hmm = source.hmm(static_cast<Position>(position), own[phone], left, right);
          if (hmm >= std::ssize(copy)) copy.resize(hmm + size_t{1}, -1);
          if (copy[hmm] < 0) {
            copy[hmm] = tables.copy_hmm(source, hmm, is_second ? phones.first_senones : 0);
          }
          tables.hmm_of_context.push_back(copy[hmm]);
        }
      }
    }
  }
  return HmmSet({count, first.states(), first.silence(), filler, tables.hmm_of_context,
                 tables.senones, tables.matrix_of_hmm, tables.transitions});
}

PairScorer::PairScorer(StateScorer& first, int first_plain, StateScorer& second, int second_plain)
    : first_(first), second_(second), first_plain_(first_plain), second_plain_(second_plain) {
  require(first.frames() == second.frames(), "the two scorers heard different recordings");
  require(0 < first_plain && first_plain <= first.senones() && 0 < second_plain &&
              second_plain <= second.senones(),
          "a background needs senones that its scorer has");
}

Lanes PairScorer::background(StateScorer& scorer, int plain) {
  scores_.resize(1 + plain);
  weights_.assign(plain, 1.f / static_cast<float>(plain));
  for (int senone = 0; senone < plain; ++senone) scorer.score(block_, senone, scores_[1 + senone]);
  Lanes total;
  kernels().exponentiate(scores_.data(), plain);
  kernels().log_mixture(weights_.data(), scores_.data(), 1, plain, total);
  return total;
}

void PairScorer::score(int block, int senone, Lanes& out) {
  if (senone < first_.senones()) return first_.score(block, senone, out);
  if (block != block_) {
    block_ = block;
    const Lanes first = background(first_, first_plain_);
    const Lanes second = background(second_, second_plain_);
    for (int i = 0; i < kBlock; ++i) shift_.at[i] = first.at[i] - second.at[i];
  }
  second_.score(block, senone - first_.senones(), out);
  for (int i = 0; i < kBlock; ++i) out.at[i] += shift_.at[i];
}

}  // namespace elocute
