// Both stores are flat arrays that only point backwards.
#include "engine/search/history.h"

#include <algorithm>

namespace elocute {

int& Sequences::bucket(Entry entry) {
  const uint64_t key =
      static_cast<uint64_t>(entry.previous) << 32 | static_cast<uint32_t>(entry.label);
  for (size_t at = key * 0x9E3779B97F4A7C15u >> 32;; ++at) {
    int& found = buckets_[at & (buckets_.size() - 1)];
    if (found == kEmpty) return found;
    if (entries_[found].previous == entry.previous && entries_[found].label == entry.label) {
      return found;
    }
  }
}

int Sequences::extend(int sequence, int label) {
  if (2 * entries_.size() > buckets_.size()) {
    buckets_.assign(4 * buckets_.size(), kEmpty);
    for (int i = 1; i < size(); ++i) bucket(entries_[i]) = i;
  }
  int& found = bucket({sequence, label});
  if (found == kEmpty) {
    found = size();
    entries_.push_back({sequence, label});
  }
  return found;
}

std::vector<int> Sequences::labels(int sequence) const {
  std::vector<int> labels;
  for (; sequence != kEmpty; sequence = entries_[sequence].previous) {
    labels.push_back(entries_[sequence].label);
  }
  std::ranges::reverse(labels);
  return labels;
}

void collect_garbage(std::vector<Trace>& traces, const std::vector<int*>& roots) {
  std::vector<int> moved(traces.size(), kNone);
  for (const int* root : roots) {
    for (int at = *root; at != kNone && moved[at] == kNone; at = traces[at].previous) moved[at] = 0;
  }
  const auto renumbered = [&](int trace) { return trace == kNone ? kNone : moved[trace]; };
  int kept = 0;
  for (size_t at = 0; at < traces.size(); ++at) {
    if (moved[at] == kNone) continue;
    moved[at] = kept;
    traces[kept] = traces[at];
    traces[kept++].previous = renumbered(traces[at].previous);
  }
  traces.resize(kept);
  for (int* root : roots) *root = renumbered(*root);
}

}  // namespace elocute
