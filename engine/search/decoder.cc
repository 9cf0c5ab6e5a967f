// Runs the beam over a language's graph, and reads its phones back as words.
#include "engine/search/decoder.h"

namespace elocute {

Decoder::Decoder(std::shared_ptr<const HmmSet> hmms, std::shared_ptr<const Language> language,
                 const LanguageOptions& weights, const SearchOptions& search, int frames)
    : graph_(std::move(hmms), std::move(language), weights),
      beam_(graph_, search, frames),
      frames_left_(frames),
      phone_penalty_(weights.phone_penalty) {}

void Decoder::advance(StateScorer& scorer, int start, int end) {
  beam_.advance(scorer, start, end);
  frames_left_ -= end - start;
}

Transcript Decoder::transcript() {
  Decoding decoding = frames_left_ ? Decoding() : beam_.complete_paths();
  Transcript transcript;
  transcript.complete = !decoding.hypotheses.empty();
  if (!transcript.complete) decoding = beam_.leading_path();

  double score = 0, before = 0;
  int start = 0;
  for (const Segment& segment : decoding.segments) {
    if (segment.position == 0) start = segment.start, before = score;
    score += segment.score;
    if (segment.ended_word == kNone) continue;
    before -= phone_penalty_ * static_cast<float>(segment.position);
    transcript.words.push_back({segment.ended_word, start, segment.end,
                                static_cast<float>(score - before), beam_.lead(segment, score)});
  }
  transcript.hypotheses = std::move(decoding.hypotheses);
  if (!transcript.complete && !transcript.hypotheses.empty()) {
    // A word's label is passed before its last phone is over.
    transcript.hypotheses.resize(1);
    transcript.hypotheses[0].labels.resize(transcript.words.size());
  }
  return transcript;
}

}  // namespace elocute
