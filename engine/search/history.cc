// Spells out and renumbers label sequences.
// A sequence is its last label and the sequence before that.
#include "engine/search/history.h"

namespace elocute {

std::vector<int> Sequences::labels(int sequence) const {
  std::vector<int> labels;
  for (; sequence != kEmpty; sequence = entries_[sequence].previous) {
    labels.push_back(entries_[sequence].label);
  }
  std::ranges::reverse(labels);
  return labels;
}

void Sequences::keep_only(const std::vector<int*>& sequences) {
  std::vector<Entry> kept = entries_.keys();
  collect_garbage(kept, sequences);
  entries_.clear();
  for (const Entry& entry : kept) entries_.add(entry);
}

}  // namespace elocute
