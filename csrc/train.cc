// Binds engine/train.
#include "csrc/bindings.h"
#include "engine/train/forward_backward.h"
#include "engine/train/statistics.h"

namespace elocute::bindings {

void bind_train(py::module_& module) {
  module.def(
      "forward_backward",
      [](const Graph& graph, StateScorer& scorer, float beam, int max_active) {
        // Registered on first use, so that importing the engine does not import NumPy.
        PYBIND11_CONSTINIT static py::gil_safe_call_once_and_store<bool> registered;
        registered.call_once_and_store_result([] {
          PYBIND11_NUMPY_DTYPE(Visit, frame, phone, hmm, state, senone, weight, stay);
          return true;
        });
        const Occupancy found =
            without_gil([&] { return forward_backward(graph, scorer, beam, max_active); });
        return py::make_tuple(found.log_likelihood, to_array(found.visits));
      },
      "graph"_a, "scorer"_a, "beam"_a, "max_active"_a);

  py::class_<MixtureStatistics>(module, "MixtureStatistics")
      .def(py::init<const MixtureModel&>(), "model"_a, py::keep_alive<1, 2>())
      .def(
          "add",
          [](MixtureStatistics& self, const Frames& features, const Array<int>& frames,
             const Array<int>& senones, const Array<float>& weights) {
            const Assignment assignment = {view(frames), view(senones), view(weights)};
            without_gil([&] { self.add(features, assignment); });
          },
          "features"_a, "frames"_a, "senones"_a, "weights"_a)
      .def_property_readonly("counts",
                             [](const py::object& owner) {
                               const auto& self = owner.cast<const MixtureStatistics&>();
                               const MixtureModel& model = self.model();
                               const int streams = static_cast<int>(model.stream_widths().size());
                               return Array<double>({model.senones(), streams, model.gaussians()},
                                                    self.counts().data(), owner);
                             })
      .def_property_readonly("moments", [](const py::object& owner) {
        const auto& self = owner.cast<const MixtureStatistics&>();
        const MixtureModel& model = self.model();
        return Array<double>({model.codebooks(), model.gaussians(), 2 * model.dimension()},
                             self.moments().data(), owner);
      });
}

}  // namespace elocute::bindings
