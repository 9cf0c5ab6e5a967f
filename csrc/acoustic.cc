// Binds engine/acoustic.
#include <numeric>

#include "csrc/bindings.h"
#include "engine/acoustic/half_rate.h"
#include "engine/acoustic/joint.h"
#include "engine/acoustic/mixtures.h"
#include "engine/acoustic/network.h"
#include "engine/acoustic/pair.h"
#include "engine/acoustic/rivals.h"

namespace elocute::bindings {
namespace {

void bind_mixtures(py::module_& module) {
  py::class_<MixtureModel, std::shared_ptr<MixtureModel>>(module, "MixtureModel")
      .def(py::init([](std::vector<int> stream_widths, const Array<float>& means,
                       const Array<float>& variances, const Array<float>& weights,
                       const Array<int>& codebook_of_senone, bool quantise) {
             require(weights.ndim() == 3, "expected weights as [senones, streams, gaussians]");
             return MixtureModel({stream_widths, static_cast<int>(weights.shape(2)), view(means),
                                  view(variances), view(weights), copy(codebook_of_senone)},
                                 quantise);
           }),
           "stream_widths"_a, "means"_a, "variances"_a, "weights"_a, "codebook_of_senone"_a,
           "quantise"_a = false);
  py::class_<MixtureScorer, StateScorer>(module, "MixtureScorer")
      .def(py::init<const MixtureModel&, const Frames&>(), "model"_a, "features"_a,
           py::keep_alive<1, 2>(), py::keep_alive<1, 3>());
  py::class_<HalfRateScorer, StateScorer>(module, "HalfRateScorer")
      .def(py::init<const MixtureModel&, const Frames&>(), "model"_a, "features"_a,
           py::keep_alive<1, 2>());
}

void bind_network(py::module_& module) {
  py::class_<Layer>(module, "Layer")
      .def(py::init([](const Array<float>& weights, const Array<float>& bias, int dilation,
                       int stride, int groups, bool rectify, bool residual) {
             require(weights.ndim() == 3 && weights.shape(0) == bias.size(),
                     "expected weights as [outputs, inputs, taps]");
             return Layer{copy(weights), copy(bias), static_cast<int>(weights.shape(2)),
                          dilation,      stride,     groups,
                          rectify,       residual};
           }),
           "weights"_a, "bias"_a, "dilation"_a, "stride"_a, "groups"_a, "rectify"_a, "residual"_a);
  py::class_<Network>(module, "Network")
      .def(py::init<std::vector<Layer>, bool>(), "layers"_a, "quantise"_a = false)
      .def("run", &Network::run, "input"_a, py::call_guard<WithoutGil>());
  py::class_<NetworkScorer, StateScorer>(module, "NetworkScorer")
      .def(py::init([](const Network& network, const Frames& input) {
             return without_gil([&] { return NetworkScorer(network, input); });
           }),
           "network"_a, "input"_a)
      .def_property_readonly("posteriors", &NetworkScorer::posteriors);
}

void bind_joint(py::module_& module) {
  py::class_<JointOptions>(module, "JointOptions")
      .def(py::init<std::vector<int>, int, int, int, float, float, float, float, int, float>(),
           py::kw_only(), "base_state"_a, "states"_a, "silence"_a, "garbage"_a, "mixture_weight"_a,
           "network_weight"_a, "floor"_a, "garbage_penalty"_a, "background"_a = -1,
           "background_penalty"_a = 1.f);
  py::class_<JointScorer, StateScorer>(module, "JointScorer")
      .def(py::init<StateScorer&, StateScorer&, const JointOptions&>(), "mixtures"_a, "network"_a,
           "options"_a, py::keep_alive<1, 2>(), py::keep_alive<1, 3>(), py::keep_alive<1, 4>())
      .def_property_readonly("mixture_ratios", &JointScorer::mixture_ratios);
}

void bind_pair(py::module_& module) {
  module.def(
      "pair_hmms",
      [](const HmmSet& first, const HmmSet& second, std::vector<int> in_first,
         std::vector<int> in_second, int first_senones) {
        const PairedPhones phones = {in_first, in_second, first_senones};
        return without_gil([&] { return pair_hmms(first, second, phones); });
      },
      "first"_a, "second"_a, "in_first"_a, "in_second"_a, "first_senones"_a);
  py::class_<PairScorer, StateScorer>(module, "PairScorer")
      .def(py::init<StateScorer&, int, StateScorer&, int>(), "first"_a, "first_plain"_a, "second"_a,
           "second_plain"_a, py::keep_alive<1, 2>(), py::keep_alive<1, 4>());
}

}  // namespace

void bind_acoustic(py::module_& module) {
  py::class_<StateScorer>(module, "StateScorer")
      .def_property_readonly("frames", &StateScorer::frames)
      .def("score_all", score_all, "senones"_a, py::call_guard<WithoutGil>());
  py::class_<TableScorer, StateScorer>(module, "TableScorer")
      .def(py::init<const Frames&>(), "table"_a, py::keep_alive<1, 2>());
  bind_mixtures(module);
  bind_network(module);
  bind_joint(module);
  bind_pair(module);
  module.def(
      "rival_scores",
      [](const Frames& table, int states, const Array<int>& phones, const Array<int>& bounds,
         int slack) {
        const PhonePath path = {view(phones), view(bounds)};
        std::vector<int> places(path.phones.size());
        std::iota(places.begin(), places.end(), 0);
        const auto scores =
            without_gil([&] { return rival_scores(table, states, path, slack, places); });
        return Array<float>({phones.size(), py::ssize_t{table.rows() / states + 1}}, scores.data());
      },
      "table"_a, "states"_a, "phones"_a, "bounds"_a, "slack"_a);
}

}  // namespace elocute::bindings
