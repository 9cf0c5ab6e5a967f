// Measures the phones and the sentence.
// The shipped fusion is trained on these features, in this order. Each is scaled to about ±1.
#include "engine/scoring/evidence.h"

#include <cmath>
#include <numeric>

#include "engine/acoustic/rivals.h"
#include "engine/checkpoint.h"
#include "engine/index.h"

namespace elocute {
namespace {

constexpr int kRivalSlack = 8;         // frames that a rival may take from each neighbour
constexpr float kMisfit = -5;          // log posterior per frame
constexpr int kPunctuationPause = 60;  // frames of a pause that punctuation excuses
// A phone counts as itself, said with an accent, if it leads its rivals by this much.
constexpr float kBenefitOfDoubt = 10;

using Values = std::span<const float>;

float sum_of(Values values) { return std::accumulate(values.begin(), values.end(), 0.); }
float mean_of(Values values) { return sum_of(values) / values.size(); }

float deviation_of(Values values) {
  const float mean = mean_of(values);
  double squares = 0;
  for (float value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / values.size());
}

float posterior_of(const PhoneSet& set, const Hearing& hearing, int phone, int frame) {
  float sum = 0;
  for (int state = 0; state < set.states; ++state) {
    sum += std::exp(hearing.log_posteriors.row(phone * set.states + state)[frame]);
  }
  return sum;
}

void check_hearing(const PhoneSet& set, const Hearing& hearing) {
  const Frames &neural = hearing.log_posteriors, &mixture = hearing.mixture_ratios;
  const int phones = set.states > 0 ? neural.rows() / set.states : 0;
  require(all_below({&set.silence, 1}, phones) && !set.speech.empty() &&
              all_below(set.speech, phones) && mixture.rows() == neural.rows() &&
              mixture.frames() == neural.frames() &&
              std::ssize(hearing.activity.speech) == neural.frames(),
          "the tables do not match the phones and the recording");
}

// Where on the path each phone of the words is.
std::vector<int> find_places(const Trail& trail) {
  std::vector<int> places;
  for (int start : trail.said) {
    const size_t place = std::ranges::lower_bound(trail.bounds, start) - trail.bounds.begin();
    require(place < trail.phones.size() && trail.phones[place] >= 0, "a word is off the path");
    places.push_back(static_cast<int>(place));
  }
  return places;
}

// How the expected phone stands among its rivals.
struct Standing {
  float score, lead, surprise;  // the last is less the log of its share of them all
};

Standing standing_of(Values scores, int own, float scale = 1) {
  float lead = -kImpossible, odds = 1e-9f;
  for (int other = 0; other < std::ssize(scores); ++other) {
    if (other == own) continue;
    const float margin = scale * (scores[own] - scores[other]);
    lead = std::min(lead, margin);
    odds += std::exp(std::clamp(-margin, -40.f, 40.f));
  }
  return {std::asinh(scale * scores[own] / 2) + 1, std::asinh(lead / 2), std::log1p(odds) / 4};
}

// A soft vote for what the sound was.
void append_shares(Values scores, std::vector<float>& out) {
  const float best = std::ranges::max(scores);
  for (float score : scores) out.push_back(std::exp((score - best) / 2));
  const std::span shares = std::span(out).last(scores.size());
  const float scale = 2 / sum_of(shares);
  for (float& share : shares) share *= scale;
}

class Gatherer {
 public:
  Gatherer(const PhoneSet& set, const Hearing& hearing, const Trail& trail)
      : set_(set),
        hearing_(hearing),
        trail_(trail),
        places_(find_places(trail)),
        rivals_(hearing.log_posteriors.rows() / set.states) {}

  Evidence run() {
    score_rivals();
    time_phones();
    out_.histograms = zeros(places_.size(), kHistogramBins);
    for (int word = 0, i = 0; word < std::ssize(trail_.words); ++word) {
      if (word % 16 == 0) checkpoint();
      for (int position = 0; position < trail_.words[word].phones; ++position, ++i) {
        describe_phone(i, word, position);
        name_sound(i);
      }
    }
    describe_sentence();
    return std::move(out_);
  }

 private:
  int start(int i) const { return trail_.bounds[places_[i]]; }
  int end(int i) const { return trail_.bounds[places_[i] + 1]; }

  Matrix rivals_in(const Frames& table, std::span<const int> phones, int slack) const {
    return {rivals_ + 1, rival_scores(table, set_.states, {phones, trail_.bounds}, slack, places_)};
  }

  // A neighbour that is itself wrong would give its frames away, and drag a phone down.
  std::vector<int> fitting_phones() const {
    std::vector<int> phones = trail_.phones;
    const auto scores = own_scores(hearing_.log_posteriors, set_.states, {phones, trail_.bounds});
    for (size_t i = 0; i < phones.size(); ++i) {
      if (scores[i] <= kMisfit * (trail_.bounds[i + 1] - trail_.bounds[i])) phones[i] = -1;
    }
    return phones;
  }

  void score_rivals() {
    neural_ = rivals_in(hearing_.log_posteriors, trail_.phones, 0);
    loose_ = rivals_in(hearing_.log_posteriors, fitting_phones(), kRivalSlack);
    mixture_ = rivals_in(hearing_.mixture_ratios, trail_.phones, 0);
    for (int i = 0; i < std::ssize(places_); ++i) {
      const int own = out_.expected.emplace_back(trail_.phones[places_[i]]);
      const float frames = frames_.emplace_back(end(i) - start(i)), own_loose = loose_[i][own];
      for (float& score : neural_[i]) score /= frames;
      for (float& score : mixture_[i]) score /= frames;
      for (float& score : loose_[i]) score = std::max(score - own_loose, -200.f);
    }
  }

  void time_phones() {
    for (float frames : frames_) log_frames_.push_back(std::log(frames));
    mean_log_frames_ = mean_of(log_frames_);
    pauses_.assign(trail_.words.size() + 1, 0);
    for (int word = 1, i = 0; word < std::ssize(trail_.words); ++word) {
      const Trail::Word& previous = trail_.words[word - 1];
      i += previous.phones;
      pauses_[word] = std::max(0, start(i) - end(i - 1) - previous.punctuated * kPunctuationPause);
    }
  }

  void describe_phone(int i, int word, int position) {
    const int own = out_.expected[i], length = trail_.words[word].phones;
    const float frames = frames_[i];
    float peak = 0, loudness = 0;
    for (int t = start(i); t < end(i); ++t) {
      const float posterior = posterior_of(set_, hearing_, own, t);
      peak = std::max(peak, posterior);
      ++out_.histograms[i][int(std::min(kHistogramBins - 1.f, posterior * kHistogramBins))];
      loudness += std::max(hearing_.activity.loudness[t], -40.f) / frames;
    }
    loudness_.push_back(loudness);

    const Values by_network = neural_[i].first(rivals_), by_mixtures = mixture_[i].first(rivals_);
    const Standing neural = standing_of(by_network, own), mixture = standing_of(by_mixtures, own),
                   loose = standing_of(loose_[i], own, 1 / 8.f);
    std::vector<float>& row = out_.phones.values;
    row.insert(row.end(), {
                              neural.score,
                              neural.lead,
                              neural.surprise,
                              mixture.score,
                              mixture.lead,
                              mixture.surprise,
                              loose.lead,
                              loose.surprise,
                              std::asinh(loose_[i].back() / 8),
                              std::max(trail_.scores[places_[i]] / frames, -15.f) / 3,
                              std::log(peak + 1e-3f) / 2,
                              log_frames_[i] - 2.3f,
                              log_frames_[i] - mean_log_frames_,
                              loudness / 10 + 1,
                              float(position == 0),
                              float(position == length - 1),
                              std::log(float(length)) - 1,
                              std::log1p(pauses_[word] / 5),
                              std::log1p(pauses_[word + 1] / 5),
                          });
    for (float count : out_.histograms[i]) row.push_back(count / frames);
    for (int p = 0; p < rivals_; ++p) row.push_back(p == own);
    append_shares(by_network, row);
    append_shares(by_mixtures, row);
    if (i == 0) {
      out_.phones.width = static_cast<int>(row.size());
      row.reserve(row.size() * places_.size());
    }
  }

  void name_sound(int i) {
    const int own = out_.expected[i];
    const auto fit = [&](int p) {
      if (p == own) return -kBenefitOfDoubt;
      return loose_[i][p] + 0.4f * (mixture_[i][p] - mixture_[i][own]) * frames_[i];
    };
    const int best = *std::ranges::max_element(set_.speech, {}, fit);
    out_.likeliest.push_back(best);
    out_.absent.push_back(std::max(loose_[i].back(), fit(set_.silence)) > std::max(fit(best), 0.f));
  }

  void describe_sentence() {
    const float words = trail_.words.size(), phones = frames_.size(), reached = trail_.reached;
    const float speech = sum_of(frames_), paused = sum_of(pauses_);
    const float squares = std::inner_product(pauses_.begin(), pauses_.end(), pauses_.begin(), 0.);
    const auto pauses_over = [&](float frames) -> float {
      return std::ranges::count_if(pauses_, [=](float pause) { return pause > frames; });
    };
    const auto beside_speech = [&](float frames) { return 4 * frames / (speech + frames); };
    out_.sentence = {
        2 * std::log(speech / phones / 11),
        2 * std::log((speech + paused) / phones / 13),
        beside_speech(paused),
        2 * pauses_over(15) / words,
        4 * pauses_over(45) / words,
        std::log1p(std::sqrt(squares / words) / 10),
        5 * deviation_of(log_frames_) - 2.5f,
        deviation_of(loudness_) / 4 - 2,
        beside_speech(trail_.inserted),
        beside_speech(trail_.repeated),
        4 * (1 - words / reached),
        2 * (1 - reached / trail_.prompt_words),
        std::log(std::min(phones, 40.f) / 18),
    };
  }

  const PhoneSet& set_;
  const Hearing& hearing_;
  const Trail& trail_;
  const std::vector<int> places_;
  const int rivals_;  // every phone of the model
  // Per phone that was said, each rival's score per frame within its bounds, and how much better
  // each rival, and last none, would have fitted if the bounds could move.
  Matrix neural_, mixture_, loose_;
  std::vector<float> frames_, log_frames_, loudness_;
  float mean_log_frames_ = 0;
  std::vector<float> pauses_;  // frames before each word and after the last; none at either end
  Evidence out_;
};

}  // namespace

Evidence gather_evidence(const PhoneSet& set, const Hearing& hearing, const Trail& trail) {
  check_hearing(set, hearing);
  size_t phones = 0;
  for (const Trail::Word& word : trail.words) {
    require(word.phones > 0, "a word has no phones");
    phones += word.phones;
  }
  require(phones > 0 && phones == trail.said.size() && trail.scores.size() == trail.phones.size(),
          "the trail has no words, or does not add up");
  return Gatherer(set, hearing, trail).run();
}

int count_speech(const PhoneSet& set, const Hearing& hearing, int start, int end) {
  check_hearing(set, hearing);
  int count = 0;
  for (int t = std::max(start, 0); t < std::min(end, hearing.log_posteriors.frames()); ++t) {
    count += hearing.activity.speech[t] > 0.5f && posterior_of(set, hearing, set.silence, t) < 0.1f;
  }
  return count;
}

}  // namespace elocute
