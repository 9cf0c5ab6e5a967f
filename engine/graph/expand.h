// Expands a word graph into HMM nodes and the links between them.
#pragma once

#include "engine/graph/graph.h"

namespace elocute {

struct Expansion {
  std::vector<Node> nodes;
  std::vector<std::pair<int, Arc>> links;  // with the node that each leaves
  int start, end;
};

Expansion expand(const HmmSet& hmms, const WordGraph& words);

}  // namespace elocute
