// Tabulates a scorer.
#include "engine/acoustic/state_scorer.h"

#include "engine/checkpoint.h"

namespace elocute {

Frames score_all(StateScorer& scorer, int senones) {
  require(0 < senones && senones <= scorer.senones(), "the scorer has no such senones");
  Frames table(senones, scorer.frames());
  // A continuous model is far larger than the cache, so a share of its senones goes through all the
  // frames before the next is read.
  const int share = scorer.senones_per_pass();
  for (int first = 0; first < senones; first += share) {
    for (int block = 0; block < table.blocks(); ++block) {
      checkpoint();
      for (int senone = first; senone < std::min(senones, first + share); ++senone) {
        Lanes scores;
        scorer.score(block, senone, scores);
        std::memcpy(table.row(senone) + block * kBlock, &scores, sizeof scores);
      }
    }
  }
  return table;
}

}  // namespace elocute
