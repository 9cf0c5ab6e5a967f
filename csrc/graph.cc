// Binds engine/graph.
#include "engine/graph/graph.h"

#include "csrc/bindings.h"

namespace elocute::bindings {

void bind_graph(py::module_& module) {
  py::class_<HmmSet, std::shared_ptr<HmmSet>>(module, "HmmSet")
      .def(py::init([](int silence, std::vector<bool> filler, const Array<int>& hmm_of_context,
                       const Array<int>& senones, const Array<int>& matrix_of_hmm,
                       const Array<float>& transitions) {
             require(senones.ndim() == 2, "expected senones as [hmms, states]");
             return HmmSet({static_cast<int>(filler.size()), static_cast<int>(senones.shape(1)),
                            silence, filler, view(hmm_of_context), view(senones),
                            view(matrix_of_hmm), view(transitions)});
           }),
           py::kw_only(), "silence"_a, "filler"_a, "hmm_of_context"_a, "senones"_a,
           "matrix_of_hmm"_a, "transitions"_a);

  using ArcTuple = std::tuple<int, int, std::vector<int>, float, int>;
  py::class_<Graph>(module, "Graph")
      .def(py::init([](std::shared_ptr<HmmSet> hmms, std::vector<ArcTuple> arcs, int final_state,
                       int stand_in, float stand_in_weight) {
             WordGraph words = {{}, final_state, stand_in, stand_in_weight};
             for (auto& [from, to, phones, weight, label] : arcs) {
               words.arcs.push_back({from, to, std::move(phones), weight, label});
             }
             return without_gil([&] { return Graph(hmms, words); });
           }),
           "hmms"_a.none(false), "arcs"_a, "final_state"_a, "stand_in"_a = kNone,
           "stand_in_weight"_a = 0.f)
      .def_property_readonly("fewest_frames", &Graph::fewest_frames);
}

}  // namespace elocute::bindings
