// Measures each phone, word and sentence of a reading, for the fusion to weigh. Nothing here
// depends on the recording's level, its leading silence, or the size of the speaker.
#pragma once

#include "engine/frames.h"
#include "engine/frontend/activity.h"
#include "engine/scoring/matrix.h"

namespace elocute {

inline constexpr int kHistogramBins = 8;  // of Hu's histogram of the expected phone's posterior

// What was heard in each frame. The tables are [phones * states, frames], in natural logs.
struct Hearing {
  const Frames &log_posteriors, &mixture_ratios;
  const Activity& activity;
};

struct PhoneSet {
  int states, silence;
  std::vector<int> speech;  // the phones that are neither silence nor noise
};

// What the reader did.
struct Trail {
  struct Word {
    int phones;       // how many of `said` are its own
    bool punctuated;  // a pause after it is excused
  };
  std::vector<int> phones, bounds;  // the whole path, as in `PhonePath`
  std::vector<float> scores;        // per phone of the path
  std::vector<int> said;            // the first frame of each phone of the words
  std::vector<Word> words;          // those that were said, in order
  int reached, prompt_words;        // how far into the prompt the reader came, and its length
  int inserted, repeated;           // frames
};

// An item for each phone that was said.
struct Evidence {
  Matrix phones;
  Matrix histograms;            // in frames
  std::vector<float> sentence;  // rates and shares, so that length does not matter
  std::vector<int> expected;
  std::vector<int> likeliest;  // the speech phone that fits best, with the benefit of the doubt
  std::vector<bool> absent;    // silence or nothing fits better still
};

// The trail must hold at least one word.
Evidence gather_evidence(const PhoneSet& set, const Hearing& hearing, const Trail& trail);

// How many of frames [start, end) are speech, by both their energy and the network.
int count_speech(const PhoneSet& set, const Hearing& hearing, int start, int end);

}  // namespace elocute
