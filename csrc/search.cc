// Binds engine/search.
#include "engine/search/search.h"

#include <pybind11/native_enum.h>

#include "csrc/bindings.h"
#include "engine/acoustic/background.h"
#include "engine/search/decoder.h"
#include "engine/search/shortlist.h"

namespace elocute::bindings {
namespace {

py::list as_tuples(const std::vector<Segment>& segments) {
  py::list tuples;
  for (const Segment& s : segments) {
    tuples.append(py::make_tuple(s.word_arc, s.position, s.phone, s.start, s.end, s.score));
  }
  return tuples;
}

py::list as_tuples(const std::vector<Hypothesis>& hypotheses) {
  py::list tuples;
  for (const auto& [labels, score] : hypotheses) tuples.append(py::make_tuple(labels, score));
  return tuples;
}

void bind_decoder(py::module_& module) {
  py::class_<BackgroundScorer, StateScorer>(module, "BackgroundScorer")
      .def(py::init<StateScorer&, const HmmSet&>(), "scorer"_a, "plain_hmms"_a,
           py::keep_alive<1, 2>(), py::keep_alive<1, 3>())
      .def_property_readonly("best", &BackgroundScorer::best);
  py::class_<Decoder>(module, "Decoder")
      .def(py::init<std::shared_ptr<HmmSet>, std::shared_ptr<Language>, const LanguageOptions&,
                    const SearchOptions&, int>(),
           "hmms"_a.none(false), "language"_a.none(false), "weights"_a, "search"_a,
           "frames"_a = Decoder::kOpenEnded)
      .def("advance", &Decoder::advance, "scorer"_a, "start"_a, "end"_a,
           py::call_guard<WithoutGil>())
      .def("transcript", [](Decoder& self) {
        const Transcript transcript = self.transcript();
        py::list words;
        for (const FoundWord& w : transcript.words) {
          words.append(py::make_tuple(w.word, w.start, w.end, w.score, w.lead));
        }
        return py::make_tuple(words, as_tuples(transcript.hypotheses), transcript.complete);
      });
}

void bind_shortlist(py::module_& module) {
  py::native_enum<Rule>(module, "Rule", "enum.Enum")
      .value("FIRST", Rule::kFirst)
      .value("FIRST_OR_SECOND", Rule::kFirstOrSecond)
      .value("FIRST_TWO", Rule::kFirstTwo)
      .value("FIRST_THREE", Rule::kFirstThree)
      .value("FIRST_IF_RELIABLE", Rule::kFirstIfReliable)
      .finalize();
  module.def(
      "hear_phones",
      [](std::shared_ptr<HmmSet> hmms, const Frames& table) {
        return as_tuples(without_gil([&] { return hear_phones(hmms, table); }));
      },
      "plain_hmms"_a.none(false), "table"_a);
  module.def(
      "select_by_trust",
      [](std::shared_ptr<Vocabulary> words, std::shared_ptr<HmmSet> hmms, const Frames& table,
         const std::vector<float>& means, const std::vector<bool>& reliable, Rule rule) {
        return list_language(
            words, select_by_trust(*words, hear_phones(hmms, table), {means, reliable}, rule));
      },
      "vocabulary"_a.none(false), "plain_hmms"_a.none(false), "table"_a, "means"_a, "reliable"_a,
      "rule"_a, py::call_guard<WithoutGil>());
  module.def(
      "select_by_string",
      [](std::shared_ptr<Vocabulary> words, const HmmSet& hmms, const Frames& table, int count) {
        return list_language(words, select_by_string(*words, hmms, table, count));
      },
      "vocabulary"_a.none(false), "plain_hmms"_a, "table"_a, "count"_a,
      py::call_guard<WithoutGil>());
}

}  // namespace

void bind_search(py::module_& module) {
  py::class_<SearchOptions>(module, "SearchOptions")
      .def(py::init<float, int, int>(), "beam"_a, "max_active"_a, "nbest"_a = 1);
  module.def(
      "search",
      [](const Graph& graph, StateScorer& scorer, int start, int end,
         const SearchOptions& options) {
        const Decoding decoding =
            without_gil([&] { return search(graph, scorer, start, end, options); });
        return py::make_tuple(as_tuples(decoding.segments), as_tuples(decoding.hypotheses));
      },
      "graph"_a, "scorer"_a, "start"_a, "end"_a, "options"_a);
  bind_decoder(module);
  bind_shortlist(module);
}

}  // namespace elocute::bindings
