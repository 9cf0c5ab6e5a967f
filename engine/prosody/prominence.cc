// Measures each word's pitch, loudness and length against what is usual.
#include "engine/prosody/prominence.h"

#include <cmath>
#include <numeric>

#include "engine/frames.h"
#include "engine/stage.h"

namespace elocute {
namespace {

constexpr double kToneSpan = 8;  // semitones, towards which a squeak or an octave error is pressed
constexpr double kPriorWords = 30;  // what the training words count for beside a speaker's own

// The weighted mean and the extremes of some values, or zeros for none.
class Tally {
 public:
  void add(double value, double weight = 1) {
    highest_ = weights_ ? std::max(highest_, value) : value;
    lowest_ = weights_ ? std::min(lowest_, value) : value;
    sum_ += weight * value;
    weights_ += weight;
  }
  double mean() const { return sum_ / std::max(weights_, 1e-9); }
  double above() const { return highest_ - mean(); }
  double below() const { return mean() - lowest_; }

 private:
  double sum_ = 0, weights_ = 0, highest_ = 0, lowest_ = 0;
};

// Calls `visit` with the word and the pitch of each voiced third, less the drift down through its
// phrase, which makes no first word prominent.
template <class Visit>
void each_tone(const Utterance& utterance, double slope, Visit visit) {
  for (const Syllable& syllable : utterance.syllables) {
    const Sound& sound = utterance.sounds[syllable.sound];
    for (int third = 0; third < 3; ++third) {
      if (syllable.voiced[third]) visit(sound.word, syllable.pitch[third] - slope * sound.progress);
    }
  }
}

// On a scale like that of sones, where a louder word also has a wider range.
Tally loudness_of(const TimedWord& word, const Utterance& utterance) {
  Tally loudness;
  for (int t = utterance.frame_at(word.start), stop = utterance.frame_at(word.end); t < stop; ++t) {
    loudness.add(std::exp(0.07 * std::min(utterance.track.energy[t] - utterance.level, 60.0)));
  }
  return loudness;
}

}  // namespace

std::vector<WordFeatures> word_features(const Utterance& utterance,
                                        std::span<const TimedWord> words, const Usual& usual) {
  const InStage stage(Stage::kPitch);
  require(usual.phones.size() == utterance.sounds.size(), "each sound needs its norms");
  struct Tallies {
    Tally pitch, longer, louder;
    double longest_vowel = -1;
  };
  std::vector<Tallies> tallies(words.size());
  const auto of_word = [&](int number) -> Tallies& {
    const auto found = std::ranges::lower_bound(words, number, {}, &TimedWord::number);
    require(found != words.end(), "a phone has times, but its word has none");
    return tallies[found - words.begin()];
  };

  Tally tones;
  each_tone(utterance, usual.pitch_slope, [&](int, double tone) { tones.add(tone); });
  each_tone(utterance, usual.pitch_slope, [&](int word, double tone) {
    of_word(word).pitch.add(kToneSpan * std::tanh((tone - tones.mean()) / kToneSpan));
  });
  const auto lengthening = [&](size_t i) {
    const Sound& sound = utterance.sounds[i];
    return sound.log_duration - usual.phones[i].log_duration - usual.final * sound.final;
  };
  for (size_t i = 0; i < utterance.sounds.size(); ++i) {
    const Sound& sound = utterance.sounds[i];
    const double expected = usual.phones[i].energy + usual.energy_slope * sound.progress;
    Tallies& own = of_word(sound.word);
    own.longer.add(lengthening(i));
    own.louder.add(sound.energy - expected, usual.phones[i].trust);
  }
  for (const Syllable& syllable : utterance.syllables) {
    double& longest = of_word(utterance.sounds[syllable.sound].word).longest_vowel;
    longest = std::max(longest, lengthening(syllable.sound));
  }

  std::vector<WordFeatures> features(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    const auto& [pitch, longer, louder, longest_vowel] = tallies[i];
    const Tally loudness = loudness_of(words[i], utterance);
    WordFeatures& own = features[i];
    own[kPitchAbove] = pitch.above();
    own[kPitchBelow] = pitch.below();
    own[kPitchRange] = pitch.above() + pitch.below();
    own[kMeanPitch] = pitch.mean();
    own[kEnergyAbove] = loudness.above();
    own[kEnergyBelow] = loudness.below();
    own[kEnergyRange] = loudness.above() + loudness.below();
    own[kMeanEnergy] = louder.mean();
    own[kLongestVowel] = longest_vowel;
    own[kWordLength] = longer.mean();
    own[kFunctionWord] = words[i].function_word;
  }
  return features;
}

void standardise(std::span<WordFeatures> words, std::span<const double, kWordFeatures> mean,
                 std::span<const double, kWordFeatures> variance) {
  const double total = words.size() + kPriorWords;
  for (int f = 0; f < kFunctionWord; ++f) {  // a word's class does not depend on the speaker
    double centre = kPriorWords * mean[f], squares = kPriorWords * variance[f];
    for (const WordFeatures& word : words) centre += word[f];
    for (WordFeatures& word : words) {
      word[f] -= centre / total;
      squares += word[f] * word[f];
    }
    for (WordFeatures& word : words) word[f] /= std::sqrt(squares / total + 1e-9);
  }
}

double Perceptron::predict(std::span<const double> features) const {
  require(hidden_bias.size() == weights.size() &&
              hidden_weights.size() == weights.size() * features.size(),
          "the perceptron's weights do not fit together");
  double odds = bias;
  for (size_t unit = 0; unit < weights.size(); ++unit) {
    const double* own = hidden_weights.data() + unit * features.size();
    const double sum = std::inner_product(features.begin(), features.end(), own, hidden_bias[unit]);
    odds += weights[unit] * std::max(sum, 0.0);
  }
  return 0.5 + 0.5 * std::tanh(odds / 2);
}

}  // namespace elocute
