// Tabulates a scorer.
#include "engine/acoustic/state_scorer.h"

#include "engine/checkpoint.h"

namespace elocute {

Frames score_all(StateScorer& scorer, int senones) {
  require(0 < senones && senones <= scorer.senones(), "the scorer has no such senones");
  Frames table(senones, scorer.frames());
  std::vector<Lanes> scores(senones);
  for (int block = 0; block < table.blocks(); ++block) {
    checkpoint();
    for (int senone = 0; senone < senones; ++senone) scorer.score(block, senone, scores[senone]);
    table.write_block(block, scores.data());
  }
  return table;
}

}  // namespace elocute
