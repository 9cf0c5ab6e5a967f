// Binds engine/graph.
#include "engine/graph/graph.h"

#include "csrc/bindings.h"
#include "engine/graph/tree_graph.h"

namespace elocute::bindings {
namespace {

template <void (NGramBuilder::*kPass)(const NGrams&)>
void pass(NGramBuilder& builder, const Array<int>& words, const Array<float>& log_probabilities,
          const Array<float>& backoffs) {
  require(words.ndim() == 2, "expected words as [n-grams, order]");
  const NGrams ngrams = {static_cast<int>(words.shape(1)), view(words), view(log_probabilities),
                         view(backoffs)};
  without_gil([&] { (builder.*kPass)(ngrams); });
}

void bind_language(py::module_& module) {
  py::class_<Vocabulary, std::shared_ptr<Vocabulary>>(module, "Vocabulary")
      .def(py::init([](const Array<int>& variants, const Array<uint8_t>& lengths,
                       const Array<uint8_t>& phones) {
             return Vocabulary(view(variants), view(lengths), view(phones));
           }),
           "variants"_a, "lengths"_a, "phones"_a);
  py::class_<Language, std::shared_ptr<Language>>(module, "Language")
      .def(py::init([](std::shared_ptr<Vocabulary> vocabulary, const Array<int>& sources,
                       const Array<int>& targets, const Array<int>& words,
                       const Array<float>& weights, const Array<float>& final_weights, int start) {
             return grammar_language(vocabulary, {view(sources), view(targets), view(words),
                                                  view(weights), view(final_weights), start});
           }),
           "vocabulary"_a.none(false), "sources"_a, "targets"_a, "words"_a, "weights"_a,
           "final_weights"_a, "start"_a)
      .def("words", [](const Language& self) {
        std::vector<int> words;
        for (Choice choice : self.choices) {
          words.push_back(self.vocabulary->word(choice.pronunciation()));
        }
        return to_array(words);
      });
  py::class_<NGramBuilder>(module, "NGramBuilder")
      .def(py::init<std::shared_ptr<Vocabulary>, int, int>(), "vocabulary"_a.none(false),
           "sentence_start"_a, "sentence_end"_a)
      .def("count", pass<&NGramBuilder::count>, "words"_a, "log_probabilities"_a, "backoffs"_a)
      .def("add", pass<&NGramBuilder::add>, "words"_a, "log_probabilities"_a, "backoffs"_a)
      .def("finish", &NGramBuilder::finish, py::call_guard<WithoutGil>());
  py::class_<LanguageOptions>(module, "LanguageOptions")
      .def(py::init<float, float, float, float, float>(), "weight"_a, "word_penalty"_a,
           "silence_penalty"_a, "noise_penalty"_a, "phone_penalty"_a = 0.f);
}

}  // namespace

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
           "matrix_of_hmm"_a, "transitions"_a)
      .def_property_readonly("senones", &HmmSet::senone_count);

  using ArcTuple = std::tuple<int, int, std::vector<int>, float, int>;
  py::class_<Graph>(module, "Graph")
      .def(py::init([](std::shared_ptr<HmmSet> hmms, std::vector<ArcTuple> arcs, int final_state,
                       int stand_in, float stand_in_weight,
                       const std::vector<std::pair<int, int>>& landings) {
             WordGraph words = {{}, final_state, stand_in, stand_in_weight};
             for (auto& [from, to, phones, weight, label] : arcs) {
               words.arcs.push_back({from, to, std::move(phones), weight, label});
             }
             for (const auto& [from, to] : landings) words.landings.push_back({from, to});
             return without_gil([&] { return Graph(hmms, words); });
           }),
           "hmms"_a.none(false), "arcs"_a, "final_state"_a, "stand_in"_a = kNone,
           "stand_in_weight"_a = 0.f, "landings"_a = py::list())
      .def_property_readonly("fewest_frames", &Graph::fewest_frames);
  bind_language(module);
}

}  // namespace elocute::bindings
