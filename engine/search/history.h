// What tokens remember of their past: the phones they left and the labels they passed.
#pragma once

#include <algorithm>

#include "engine/index.h"

namespace elocute {

// A token left a node just before frame `end`. The node's facts are copied, as a graph may forget.
struct Trace {
  int previous, end, word_arc, position, phone, ended_word;
  double score;
};

// Drops the records that no root leads to, and renumbers the roots. Records only point backwards.
template <class Record>
void collect_garbage(std::vector<Record>& records, const std::vector<int*>& roots) {
  std::vector<int> moved(records.size(), kNone);
  for (const int* root : roots) {
    for (int at = *root; at != kNone && moved[at] == kNone; at = records[at].previous)
      moved[at] = 0;
  }
  const auto renumbered = [&](int record) { return record == kNone ? kNone : moved[record]; };
  int kept = 0;
  for (size_t at = 0; at < records.size(); ++at) {
    if (moved[at] == kNone) continue;
    moved[at] = kept;
    records[kept] = records[at];
    records[kept++].previous = renumbered(records[at].previous);
  }
  records.resize(kept);
  for (int* root : roots) *root = renumbered(*root);
}

// Gives each distinct label sequence one number, so that comparing two is one instruction.
class Sequences {
 public:
  static constexpr int kEmpty = 0;

  Sequences() { entries_.add({kNone, kNone}); }
  int extend(int sequence, int label) { return entries_.add({sequence, label}); }
  std::vector<int> labels(int sequence) const;
  int size() const { return entries_.size(); }
  // Forgets all other sequences, and renumbers these. There must be at least one.
  void keep_only(const std::vector<int*>& sequences);

 private:
  struct Entry {
    int previous, label;
  };
  Index<Entry> entries_;
};

}  // namespace elocute
