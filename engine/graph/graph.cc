// Packs an expansion into flat arrays and works out what the search needs to know ahead.
#include "engine/graph/graph.h"

#include <numeric>
#include <queue>

#include "engine/frames.h"
#include "engine/graph/expand.h"

namespace elocute {
namespace {

// Groups values by key. Key k's values end up in [starts[k], starts[k + 1]).
template <class Value>
std::vector<Value> group(const std::vector<std::pair<int, Value>>& pairs, int keys,
                         std::vector<int>& starts) {
  starts.assign(keys + 2, 0);
  for (const auto& pair : pairs) ++starts[pair.first + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Value> values(pairs.size());
  for (const auto& [key, value] : pairs) values[starts[key + 1]++] = value;
  return values;
}

}  // namespace

Graph::Graph(std::shared_ptr<const HmmSet> hmms, const WordGraph& words) : hmms_(std::move(hmms)) {
  Expansion expansion = expand(*hmms_, words);
  nodes_ = std::move(expansion.nodes);
  arcs_ = group(expansion.links, size(), first_arc_);
  start_ = expansion.start;
  end_ = expansion.end;
  rank_junctions();
  measure_distances();
}

void Graph::rank_junctions() {
  std::vector<int> waiting_for(size()), ready;
  for (int index = 0; index < size(); ++index) {
    if (nodes_[index].hmm != kNone) continue;
    for (const Arc& arc : arcs(index)) waiting_for[arc.target] += nodes_[arc.target].hmm == kNone;
  }
  for (int index = 0; index < size(); ++index) {
    if (!waiting_for[index]) ready.push_back(index);
  }
  for (int rank = 0; rank < size(); ++rank) {
    require(rank < std::ssize(ready), "the jumps of a word graph form a cycle");
    const int index = ready[rank];
    nodes_[index].rank = rank;
    if (nodes_[index].hmm != kNone) continue;
    for (const Arc& arc : arcs(index)) {
      if (nodes_[arc.target].hmm == kNone && !--waiting_for[arc.target])
        ready.push_back(arc.target);
    }
  }
}

// Dijkstra's algorithm, backwards from the end.
void Graph::measure_distances() {
  std::vector<std::pair<int, int>> reversed;
  reversed.reserve(arcs_.size());
  for (int index = 0; index < size(); ++index) {
    nodes_[index].frames_after = nodes_[index].frames_needed = kUnreachable;
    for (const Arc& arc : arcs(index)) reversed.emplace_back(arc.target, index);
  }
  std::vector<int> starts;
  const std::vector<int> sources = group(reversed, size(), starts);

  std::priority_queue<std::pair<int, int>> nearest;  // negated distance, node
  nodes_[end_].frames_after = nodes_[end_].frames_needed = 0;
  for (nearest.emplace(0, end_); !nearest.empty();) {
    const int index = nearest.top().second;
    nearest.pop();
    for (int i = starts[index]; i < starts[index + 1]; ++i) {
      Node& source = nodes_[sources[i]];
      if (source.frames_after != kUnreachable) continue;
      const int own = source.hmm == kNone ? 0 : 1 + hmms_->arrivals(source.hmm)->frames_to_leave;
      source.frames_after = nodes_[index].frames_needed;
      source.frames_needed = source.frames_after + own;
      nearest.emplace(-source.frames_needed, sources[i]);
    }
  }
}

}  // namespace elocute
