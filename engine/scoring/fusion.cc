// Joins the stages as their twin for training does, in training/scoring/fusion_network.py.
#include "engine/scoring/fusion.h"

#include <array>
#include <cmath>
#include <functional>

#include "engine/stage.h"

namespace elocute {
namespace {

constexpr std::array kAllInOne = {0};

const std::vector<Layer>& stage_named(const std::map<std::string, std::vector<Layer>>& stages,
                                      const std::string& name) {
  const auto found = stages.find(name);
  require(found != stages.end(), ("the stage '" + name + "' is missing").c_str());
  return found->second;
}

// One row for each run of items. `fold(so far, value, an item's share)` begins with `initial`.
template <class Fold>
Matrix pool_runs(const Matrix& values, std::span<const int> starts, float initial, Fold fold) {
  Matrix pooled = {values.width, std::vector(starts.size() * values.width, initial)};
  for (size_t run = 0; run < starts.size(); ++run) {
    const int end = run + 1 < starts.size() ? starts[run + 1] : values.items();
    const float share = 1.f / (end - starts[run]);
    const std::span<float> out = pooled[run];
    for (int item = starts[run]; item < end; ++item) {
      const std::span<const float> row = values[item];
      for (size_t i = 0; i < row.size(); ++i) out[i] = fold(out[i], row[i], share);
    }
  }
  return pooled;
}

Matrix pooled_means(const Matrix& values, std::span<const int> starts = kAllInOne) {
  return pool_runs(values, starts, 0,
                   [](float sum, float x, float share) { return sum + share * x; });
}

Matrix pooled_peaks(const Matrix& values, std::span<const int> starts) {
  return pool_runs(values, starts, kImpossible,
                   [](float peak, float x, float) { return std::max(peak, x); });
}

Matrix squashed(Matrix logits) {
  for (float& value : logits.values) value = 1 / (1 + std::exp(-value));
  return logits;
}

}  // namespace

Fusion::Fusion(const std::map<std::string, std::vector<Layer>>& stages)
    : sound_(stage_named(stages, "sound")),
      neighbours_(stage_named(stages, "neighbours")),
      phone_(stage_named(stages, "phone")),
      word_(stage_named(stages, "word")),
      sentence_(stage_named(stages, "sentence")),
      phone_head_(stage_named(stages, "phone head")),
      word_head_(stage_named(stages, "word head")),
      sentence_head_(stage_named(stages, "sentence head")) {}

Levels Fusion::hidden(const Matrix& phones, std::span<const int> word_starts,
                      const Matrix& facts) const {
  const InStage stage(Stage::kNetwork);
  const int count = phones.items();
  require(!word_starts.empty() && word_starts.front() == 0 && word_starts.back() < count &&
              std::ranges::adjacent_find(word_starts, std::greater_equal()) == word_starts.end() &&
              facts.items() == 1,
          "the words do not divide the phones of one sentence");
  std::vector<int> previous(count), next(count), word_of(count);
  for (int i = 0, word = 0; i < count; ++i) {
    if (word + 1 < std::ssize(word_starts) && i == word_starts[word + 1]) ++word;
    previous[i] = std::max(i - 1, 0);
    next[i] = std::min(i + 1, count - 1);
    word_of[i] = word;
  }

  const Part sentence_facts = {.values = facts, .shared = true};
  const Matrix sound = sound_.run({{phones}}), all_sounds = pooled_means(sound);
  Matrix phone = phone_.run({{sound},
                             {neighbours_.run({{sound, previous}, {sound}, {sound, next}})},
                             {pooled_means(sound, word_starts), word_of},
                             {all_sounds},
                             sentence_facts});
  const Matrix all_phones = pooled_means(phone);
  Matrix word = word_.run(
      {{pooled_means(phone, word_starts)}, {pooled_peaks(phone, word_starts)}, {all_phones}});
  Matrix sentence =
      sentence_.run({{all_sounds}, {all_phones}, {pooled_means(word)}, sentence_facts});
  return {std::move(phone), std::move(word), std::move(sentence)};
}

Levels Fusion::rate(const Levels& hidden) const {
  const InStage stage(Stage::kNetwork);
  return {squashed(phone_head_.run({{hidden.phone}})), squashed(word_head_.run({{hidden.word}})),
          squashed(sentence_head_.run({{hidden.sentence}}))};
}

}  // namespace elocute
