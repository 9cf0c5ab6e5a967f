// What tokens remember of their past: the phones they left and the labels they passed.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/graph/graph.h"

namespace elocute {

// A token left `node` just before frame `end`.
struct Trace {
  int previous, node, end;
  double score;
};

// Gives each distinct label sequence one number, so that comparing two is one instruction.
class Sequences {
 public:
  static constexpr int kEmpty = 0;

  int extend(int sequence, int label);
  std::vector<int> labels(int sequence) const;
  int size() const { return static_cast<int>(entries_.size()); }

 private:
  struct Entry {
    int previous, label;
  };
  int& bucket(Entry entry);

  std::vector<Entry> entries_ = {{kNone, kNone}};
  std::vector<int> buckets_ = std::vector<int>(64, kEmpty);  // open addressing
};

// Drops the traces that no root leads to, and renumbers the roots.
void collect_garbage(std::vector<Trace>& traces, const std::vector<int*>& roots);

}  // namespace elocute
