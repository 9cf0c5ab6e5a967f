// Binds engine/scoring.
#include "csrc/bindings.h"
#include "engine/frontend/observe.h"
#include "engine/scoring/evidence.h"
#include "engine/scoring/fusion.h"

namespace elocute::bindings {
namespace {

// An array of one item, or of [items, width].
Matrix to_matrix(const Array<float>& array) {
  require(array.ndim() > 0 && array.size() > 0, "expected [items, features]");
  return {static_cast<int>(array.shape(array.ndim() - 1)), copy(array)};
}

// [items, width], which takes over the values.
Array<float> from_matrix(Matrix& matrix) {
  auto* kept = new Matrix(std::move(matrix));
  const py::capsule owner(kept, [](void* owned) { delete static_cast<Matrix*>(owned); });
  return Array<float>({kept->items(), kept->width}, kept->values.data(), owner);
}

using SegmentTuple = std::tuple<int, int, int, int, int, float>;

py::tuple gather(const PhoneSet& set, const Frames& log_posteriors, const Frames& mixture_ratios,
                 const Observation& seen, const std::vector<SegmentTuple>& path,
                 std::vector<int> said, const std::vector<std::pair<int, bool>>& words, int reached,
                 int prompt_words, int inserted, int repeated) {
  Trail trail = {{}, {}, {}, std::move(said), {}, reached, prompt_words, inserted, repeated};
  for (const auto& [arc, position, phone, start, end, score] : path) {
    if (trail.bounds.empty()) trail.bounds.push_back(start);
    trail.bounds.push_back(end);
    trail.phones.push_back(phone);
    trail.scores.push_back(score);
  }
  for (const auto& [phones, punctuated] : words) trail.words.push_back({phones, punctuated});
  Evidence found = without_gil(
      [&] { return gather_evidence(set, {log_posteriors, mixture_ratios, seen.activity}, trail); });
  return py::make_tuple(from_matrix(found.phones), to_array(found.sentence),
                        from_matrix(found.histograms), found.expected, found.likeliest,
                        found.absent);
}

template <bool kRate>
py::tuple fuse(const Fusion& fusion, const Array<float>& phones,
               const std::vector<int>& word_starts, const Array<float>& sentence) {
  const Matrix features = to_matrix(phones), facts = to_matrix(sentence);
  Levels levels = without_gil([&] {
    Levels hidden = fusion.hidden(features, word_starts, facts);
    return kRate ? fusion.rate(hidden) : std::move(hidden);
  });
  if (kRate) return py::make_tuple(levels.phone.values, levels.word.values, levels.sentence.values);
  return py::make_tuple(from_matrix(levels.phone), from_matrix(levels.word),
                        from_matrix(levels.sentence));
}

}  // namespace

void bind_scoring(py::module_& module) {
  module.attr("HISTOGRAM_BINS") = kHistogramBins;
  py::class_<PhoneSet>(module, "PhoneSet")
      .def(py::init<int, int, std::vector<int>>(), "states"_a, "silence"_a, "speech"_a);
  module.def("gather_evidence", gather, "phones"_a, "log_posteriors"_a, "mixture_ratios"_a,
             "observation"_a, "path"_a, "said"_a, "words"_a, "reached"_a, "prompt_words"_a,
             "inserted"_a, "repeated"_a);
  module.def(
      "count_speech",
      [](const PhoneSet& set, const Frames& log_posteriors, const Frames& mixture_ratios,
         const Observation& seen, int start, int end) {
        return count_speech(set, {log_posteriors, mixture_ratios, seen.activity}, start, end);
      },
      "phones"_a, "log_posteriors"_a, "mixture_ratios"_a, "observation"_a, "start"_a, "end"_a);
  py::class_<Fusion>(module, "Fusion")
      .def(py::init<std::map<std::string, std::vector<Layer>>>(), "stages"_a)
      .def("hidden", fuse<false>, "phones"_a, "word_starts"_a, "sentence"_a)
      .def("rate", fuse<true>, "phones"_a, "word_starts"_a, "sentence"_a);
}

}  // namespace elocute::bindings
