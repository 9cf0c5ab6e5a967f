// The one interface between acoustics and search.
#pragma once

#include "engine/frames.h"

namespace elocute {

// The scores of tied states (senones) over one recording. It belongs to one call.
class StateScorer {
 public:
  virtual ~StateScorer() = default;
  virtual int frames() const = 0;
  virtual int senones() const = 0;

  // A senone's finite natural-log scores over a block of frames. Work shared between senones is
  // kept until another block is asked for, so ask block by block.
  virtual void score(int block, int senone, Lanes& out) = 0;

  // How many senones are best taken through all the frames together, when all are wanted.
  virtual int senones_per_pass() const { return senones(); }
};

// Every score of the first `senones` senones, as [senones, frames].
Frames score_all(StateScorer& scorer, int senones);

// Scores that were computed beforehand, as [senones, frames]. The table must outlive this.
class TableScorer final : public StateScorer {
 public:
  explicit TableScorer(const Frames& table) : table_(table) {}
  int frames() const override { return table_.frames(); }
  int senones() const override { return table_.rows(); }
  void score(int block, int senone, Lanes& out) override {
    table_.read(senone, block * kBlock, out);
  }

 private:
  const Frames& table_;
};

}  // namespace elocute
