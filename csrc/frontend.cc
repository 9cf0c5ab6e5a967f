// Binds engine/frontend.
#include <pybind11/native_enum.h>

#include "csrc/bindings.h"
#include "engine/frontend/formants.h"
#include "engine/frontend/levels.h"
#include "engine/frontend/observe.h"
#include "engine/frontend/pitch.h"
#include "engine/frontend/time_warp.h"

namespace elocute::bindings {

namespace {

std::span<const float> mono(const Array<float>& samples) {
  require(samples.ndim() == 1 && samples.size() > 0, "expected one channel of samples");
  return view(samples);
}

// The counts take a block of samples, which is too short to be worth releasing the GIL for.
void bind_levels(py::module_& module) {
  module.def("peak_of", [](const Array<float>& block) { return peak_of(view(block)); }, "block"_a);
  module.def(
      "count_clipped",
      [](const Array<float>& block, float magnitude, bool flat) {
        require(block.ndim() == 2, "expected [channels, length]");
        const size_t length = block.shape(1);
        int most = 0;
        for (int channel = 0; channel < block.shape(0); ++channel) {
          const auto samples = view(block).subspan(channel * length, length);
          most = std::max(most, (flat ? count_staying_at : count_reaching)(samples, magnitude));
        }
        return most;
      },
      "block"_a, "magnitude"_a, "flat"_a);
  module.def(
      "measure_quality",
      [](const Array<float>& samples, int width, double edge) {
        const Quality quality = without_gil(
            [=, values = mono(samples)] { return measure_quality(values, width, edge); });
        return py::make_tuple(quality.level, quality.floor, quality.treble_share);
      },
      "samples"_a, "width"_a, "edge"_a);
}

void bind_tracks(py::module_& module) {
  module.def(
      "track_pitch",
      [](const Array<float>& samples, int skipped) {
        const auto track =
            without_gil([=, values = mono(samples)] { return track_pitch(values, skipped); });
        return std::pair(to_array(track.hertz), to_array(track.energy));
      },
      "samples"_a, "skipped"_a = 0);
  module.def(
      "track_formants",
      [](const Array<float>& samples, float ceiling) {
        const auto track =
            without_gil([=, values = mono(samples)] { return track_formants(values, ceiling); });
        const std::vector<py::ssize_t> shape = {std::ssize(track.hertz) / kFormants, kFormants};
        return std::pair(Array<float>(shape, track.hertz.data()),
                         Array<float>(shape, track.bandwidths.data()));
      },
      "samples"_a, "ceiling"_a);
  module.def(
      "warp_time",
      [](const Frames& from, const Frames& to, const Array<int>& guide, int reach,
         float stiffness) {
        return to_array(without_gil(
            [&, frames = copy(guide)] { return warp_time(from, to, frames, reach, stiffness); }));
      },
      "source"_a, "target"_a, "guide"_a, "reach"_a, "stiffness"_a);
}

}  // namespace

void bind_frontend(py::module_& module) {
  bind_levels(module);
  bind_tracks(module);
  py::native_enum<Derivative>(module, "Derivative", "enum.Enum")
      .value("NONE", Derivative::kNone)
      .value("DELTA", Derivative::kDelta)
      .value("LONG_DELTA", Derivative::kLongDelta)
      .value("DOUBLE_DELTA", Derivative::kDoubleDelta)
      .finalize();
  py::class_<SpectrumOptions>(module, "SpectrumOptions")
      .def(py::init<int, int, int, int, float, bool, int, float, float, bool, bool, bool>(),
           py::kw_only(), "sample_rate"_a, "shift"_a, "length"_a, "fft_size"_a, "preemphasis"_a,
           "remove_dc"_a, "filters"_a, "lowest"_a, "highest"_a, "round_filters"_a, "unit_area"_a,
           "double_width"_a);
  py::class_<ObserveOptions>(module, "ObserveOptions")
      .def(py::init<std::shared_ptr<MixtureModel>, float, std::vector<float>, float, float>(),
           "typical_speech"_a = py::none(), "warp"_a = 1.f, "prior_mean"_a = std::vector<float>(),
           "prior_frames"_a = 0.f, "warp_frames"_a = 0.f)
      .def_readonly("prior_mean", &ObserveOptions::prior_mean)
      .def_readonly("prior_frames", &ObserveOptions::prior_frames)
      .def_readonly("warp_frames", &ObserveOptions::warp_frames);
  module.def(
      "find_speech",
      [](const Array<float>& samples, int shift) {
        require(shift > 0, "the shift must be positive");
        return to_array(without_gil([shift, values = mono(samples)] {
          return find_activity(values, static_cast<int>(values.size() / shift), shift).speech;
        }));
      },
      "samples"_a, "shift"_a);
  py::class_<Observation>(module, "Observation")
      .def_readonly("features", &Observation::features)
      .def_readonly("log_energies", &Observation::log_energies)
      .def_readonly("warp", &Observation::warp)
      .def_readonly("weight", &Observation::weight)
      .def_property_readonly("mean", [](const Observation& seen) { return to_array(seen.mean); })
      .def_property_readonly(
          "loudness", [](const Observation& seen) { return to_array(seen.activity.loudness); })
      .def_property_readonly(
          "speech", [](const Observation& seen) { return to_array(seen.activity.speech); });
  py::class_<FrontEnd>(module, "FrontEnd")
      .def(py::init([](const SpectrumOptions& spectrum, bool remove_noise,
                       const Array<float>& cosines, bool remove_mean, bool unit_variance,
                       std::vector<std::pair<int, Derivative>> layout,
                       const Array<float>& projection) {
             return FrontEnd({spectrum, remove_noise, copy(cosines), remove_mean, unit_variance,
                              layout, copy(projection)});
           }),
           py::kw_only(), "spectrum"_a, "remove_noise"_a, "cosines"_a, "remove_mean"_a,
           "unit_variance"_a, "layout"_a, "projection"_a)
      .def(
          "cepstra",
          [](const FrontEnd& self, const Array<float>& samples) {
            return without_gil([&self, values = mono(samples)] {
              const InStage stage(Stage::kFrontEnd);
              return self.cepstra(self.log_energies(self.mel_energies(values, {})));
            });
          },
          "samples"_a)
      .def("features", &FrontEnd::features, "cepstra"_a, py::call_guard<WithoutGil>())
      .def(
          "observe",
          [](const FrontEnd& self, const Array<float>& samples, const ObserveOptions& options) {
            return without_gil(
                [&, values = mono(samples)] { return observe(self, values, options); });
          },
          "samples"_a, "options"_a);
}

}  // namespace elocute::bindings
