// Runs the beam over a compiled graph.
#include "engine/search/search.h"

#include "engine/search/beam.h"

namespace elocute {

Decoding search(const Graph& graph, StateScorer& scorer, int start, int end,
                const SearchOptions& options) {
  Beam<const Graph> beam(graph, options, end - start);
  beam.advance(scorer, start, end);
  Decoding decoding = beam.complete_paths();
  for (Segment& segment : decoding.segments) {
    segment.start += start;
    segment.end += start;
  }
  return decoding;
}

}  // namespace elocute
