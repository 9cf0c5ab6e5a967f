// Binds engine/prosody. Its work is slight beside the pitch track's, so it keeps the GIL.
#include "csrc/bindings.h"
#include "engine/prosody/prominence.h"

namespace elocute::bindings {
namespace {

// [features, words], with each word's features side by side in memory.
using Columns = py::array_t<double, py::array::f_style | py::array::forcecast>;

Columns to_columns(const std::vector<WordFeatures>& words) {
  Columns columns({py::ssize_t{kWordFeatures}, std::ssize(words)});
  double* out = columns.mutable_data();
  for (const WordFeatures& word : words) out = std::ranges::copy(word, out).out;
  return columns;
}

std::vector<WordFeatures> from_columns(const Columns& columns) {
  require(columns.ndim() == 2 && columns.shape(0) == kWordFeatures, "expected [features, words]");
  std::vector<WordFeatures> words(columns.shape(1));
  for (size_t i = 0; i < words.size(); ++i) {
    std::copy_n(columns.data(0, i), kWordFeatures, words[i].begin());
  }
  return words;
}

// A list of tuples as the structs that have those fields.
template <class Struct, class... Fields>
std::vector<Struct> structs(const py::list& tuples) {
  std::vector<Struct> all;
  for (py::handle tuple : tuples) {
    all.push_back(std::apply([](Fields... fields) { return Struct{fields...}; },
                             tuple.cast<std::tuple<Fields...>>()));
  }
  return all;
}

// The getter of one array field of every syllable, as [syllables, width].
template <class T, size_t kWidth>
auto of_syllables(std::array<T, kWidth> Syllable::* field) {
  return [field](const Utterance& self) {
    Array<T> table({self.syllables.size(), kWidth});
    T* out = table.mutable_data();
    for (const Syllable& one : self.syllables) out = std::ranges::copy(one.*field, out).out;
    return table;
  };
}

void bind_utterance(py::module_& module) {
  module.attr("SHORTEST_PAUSE") = kShortestPause;
  py::class_<Utterance>(module, "Utterance")
      .def(py::init([](const py::list& phones, const Array<float>& hz, const Array<float>& energy) {
             return Utterance(structs<TimedPhone, double, double, int, bool>(phones),
                              {copy(hz), copy(energy)});
           }),
           "phones"_a, "hz"_a, "energy"_a)
      .def_property_readonly("bounds", of_syllables(&Syllable::bounds))
      .def_property_readonly("pitch", of_syllables(&Syllable::pitch))
      .def_property_readonly("voiced", of_syllables(&Syllable::voiced))
      .def_readonly("median_hz", &Utterance::median_hertz)
      .def("pitch_range", &Utterance::pitch_range)
      .def("stress_cues", &Utterance::stress_cues)
      .def("sounds", [](const Utterance& self) {
        py::list rows;
        for (const Sound& sound : self.sounds) {
          rows.append(
              py::make_tuple(sound.log_duration, sound.energy, sound.progress, sound.final));
        }
        return rows;
      });
}

}  // namespace

void bind_prosody(py::module_& module) {
  bind_utterance(module);
  module.def(
      "word_features",
      [](const Utterance& utterance, const py::list& words, const py::list& usual, double final,
         double pitch_slope, double energy_slope) {
        return to_columns(word_features(utterance,
                                        structs<TimedWord, int, double, double, bool>(words),
                                        {structs<Usual::Phone, double, double, double>(usual),
                                         final, pitch_slope, energy_slope}));
      },
      "utterance"_a, "words"_a, "usual"_a, "final"_a, "pitch_slope"_a, "energy_slope"_a);
  module.def(
      "standardise",
      [](const Columns& features, const Array<double>& moments) {
        require(moments.size() == 2 * kWordFeatures, "expected each feature's mean and variance");
        std::vector<WordFeatures> words = from_columns(features);
        standardise(words, view(moments).first<kWordFeatures>(),
                    view(moments).last<kWordFeatures>());
        return to_columns(words);
      },
      "features"_a, "moments"_a);
  module.def(
      "run_perceptron",
      [](const Columns& features, const Array<double>& hidden_weights,
         const Array<double>& hidden_bias, const Array<double>& weights,
         const Array<double>& bias) {
        require(features.ndim() == 2 && bias.size() == 1, "expected a matrix, and one bias");
        const Perceptron perceptron = {view(hidden_weights), view(hidden_bias), view(weights),
                                       *bias.data()};
        const size_t count = features.shape(0);
        std::vector<double> shares(features.shape(1));
        for (size_t i = 0; i < shares.size(); ++i) {
          shares[i] = perceptron.predict({features.data() + i * count, count});
        }
        return to_array(shares);
      },
      "features"_a, "hidden_weights"_a, "hidden_bias"_a, "weights"_a, "bias"_a);
}

}  // namespace elocute::bindings
