// Takes the maximum over the context-independent states.
#include "engine/acoustic/background.h"

namespace elocute {

BackgroundScorer::BackgroundScorer(StateScorer& scorer, const HmmSet& plain_hmms)
    : scorer_(scorer), hmms_(plain_hmms), best_(2, scorer.frames()), seen_(best_.blocks()) {
  require(hmms_.senone_count() <= scorer.senones(), "the phones need other senones");
}

void BackgroundScorer::score(int block, int senone, Lanes& out) {
  if (!seen_[block]) {
    Lanes best[2];
    for (Lanes& lanes : best) std::ranges::fill(lanes.at, kImpossible);
    for (int phone = 0; phone < hmms_.phones(); ++phone) {
      for (int state = 0; state < hmms_.states(); ++state) {
        scorer_.score(block, hmms_.senones(hmms_.alone(phone))[state], out);
        for (int row = 0; row <= hmms_.is_filler(phone); ++row) {
          for (int i = 0; i < kBlock; ++i) best[row].at[i] = std::max(best[row].at[i], out.at[i]);
        }
      }
    }
    best_.write_block(block, best);
    seen_[block] = true;
  }
  scorer_.score(block, senone, out);
}

}  // namespace elocute
