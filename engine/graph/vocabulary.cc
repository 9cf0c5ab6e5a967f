// Sorts the pronunciations, and remembers which belong to each word.
#include "engine/graph/vocabulary.h"

#include <numeric>

#include "engine/frames.h"

namespace elocute {

Vocabulary::Vocabulary(std::span<const int> variants, std::span<const uint8_t> lengths,
                       std::span<const uint8_t> phones)
    : first_phone_{0}, variants_(lengths.size()), first_variant_{0} {
  require(lengths.size() <= kMostPronunciations, "there are too many pronunciations");
  std::vector<int> word_of, starts = {0}, order(lengths.size());
  for (int count : variants) {
    require(static_cast<size_t>(count) <= lengths.size() - word_of.size(),
            "the words have more pronunciations than are given");
    word_of.insert(word_of.end(), count, words());
    first_variant_.push_back(static_cast<int>(word_of.size()));
  }
  for (int length : lengths) {
    require(length > 0, "a pronunciation is empty");
    starts.push_back(starts.back() + length);
  }
  require(word_of.size() == lengths.size() && starts.back() == std::ssize(phones),
          "the words, the lengths and the phones do not match");

  const auto given = [&](int i) { return phones.subspan(starts[i], lengths[i]); };
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::ranges::lexicographical_compare, given);
  for (int i : order) {
    variants_[i] = size();
    words_.push_back(word_of[i]);
    phones_.insert(phones_.end(), given(i).begin(), given(i).end());
    first_phone_.push_back(static_cast<int>(phones_.size()));
  }
  if (!phones.empty()) highest_phone_ = std::ranges::max(phones);
}

}  // namespace elocute
