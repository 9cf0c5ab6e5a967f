// Finds which words of a language were said, from frames that may come a few at a time.
#pragma once

#include "engine/graph/tree_graph.h"
#include "engine/search/beam.h"

namespace elocute {

// Over frames [start, end).
struct FoundWord {
  int word, start, end;
  float score;  // acoustic and language together, without the phone penalties
  float lead;   // over the best other word that ended with it; infinite if none did
};

struct Transcript {
  std::vector<FoundWord> words;        // of the best hypothesis
  std::vector<Hypothesis> hypotheses;  // best first
  bool complete = false;               // whether they are whole sentences of the language
};

// It belongs to one recording.
class Decoder {
 public:
  static constexpr int kOpenEnded = 1 << 30;

  // `frames` is how many will come in all, if that is known.
  Decoder(std::shared_ptr<const HmmSet> hmms, std::shared_ptr<const Language> language,
          const LanguageOptions& weights, const SearchOptions& search, int frames = kOpenEnded);
  Decoder(const Decoder&) = delete;

  // Takes in frames [start, end) of the scorer, as the next of the recording.
  void advance(StateScorer& scorer, int start, int end);
  // After the last frame, the best sentences. Before it, or if the beam kept no sentence, the words
  // that the leading path has finished.
  Transcript transcript();

 private:
  TreeGraph graph_;
  Beam<TreeGraph> beam_;
  int frames_left_;
  float phone_penalty_;
};

}  // namespace elocute
