// Binds engine/search.
#include "engine/search/search.h"

#include "csrc/bindings.h"

namespace elocute::bindings {

void bind_search(py::module_& module) {
  py::class_<SearchOptions>(module, "SearchOptions")
      .def(py::init<float, int, int>(), "beam"_a, "max_active"_a, "nbest"_a = 1);
  module.def(
      "search",
      [](const Graph& graph, StateScorer& scorer, int start, int end,
         const SearchOptions& options) {
        const Decoding decoding =
            without_gil([&] { return search(graph, scorer, start, end, options); });
        py::list segments, hypotheses;
        for (const Segment& s : decoding.segments) {
          segments.append(py::make_tuple(s.word_arc, s.position, s.phone, s.start, s.end, s.score));
        }
        for (const Hypothesis& hypothesis : decoding.hypotheses) {
          hypotheses.append(py::make_tuple(hypothesis.labels, hypothesis.score));
        }
        return py::make_tuple(segments, hypotheses);
      },
      "graph"_a, "scorer"_a, "start"_a, "end"_a, "options"_a);
}

}  // namespace elocute::bindings
