// What makes a word stand out: its features, their z-scores, and a perceptron that weighs them.
#pragma once

#include "engine/prosody/syllables.h"

namespace elocute {

enum WordFeature {
  kPitchRange,
  kPitchAbove,  // the word's highest less its mean
  kPitchBelow,  // its mean less its lowest
  kMeanPitch,   // less the reading's
  kEnergyRange,
  kEnergyAbove,
  kEnergyBelow,
  kLongestVowel,
  kMeanEnergy,
  kWordLength,
  kFunctionWord,
  kWordFeatures
};
using WordFeatures = std::array<double, kWordFeatures>;

struct TimedWord {
  int number;         // as its phones give it
  double start, end;  // seconds
  bool function_word;
};

// What is usual in a language, in the units of `Sound`.
struct Usual {
  struct Phone {
    double log_duration, energy, trust;  // the last is the weight of the energy
  };
  std::vector<Phone> phones;         // for each sound
  double final;                      // what a pause adds to the log durations of a final sound
  double pitch_slope, energy_slope;  // from the start of a phrase to its end
};

// `words` are those that were said, in order.
std::vector<WordFeatures> word_features(const Utterance& utterance,
                                        std::span<const TimedWord> words, const Usual& usual);

// One speaker's features as z-scores. Few words say little, so the `mean` and the `variance` over
// the training words count as well.
void standardise(std::span<WordFeatures> words, std::span<const double, kWordFeatures> mean,
                 std::span<const double, kWordFeatures> variance);

// One layer of rectified units, and a logistic output. It owns nothing.
struct Perceptron {
  std::span<const double> hidden_weights;  // [units, features]
  std::span<const double> hidden_bias, weights;
  double bias;

  double predict(std::span<const double> features) const;
};

}  // namespace elocute
