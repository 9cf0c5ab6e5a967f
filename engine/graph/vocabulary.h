// The pronunciations of a recogniser's words, sorted by their phones.
//
// The order makes a lexical tree with no nodes: those that share a beginning are neighbours, so a
// branch of the tree is a range of numbers.
#pragma once

#include <span>

#include "engine/index.h"

namespace elocute {

// Immutable, so one serves every thread.
class Vocabulary {
 public:
  static constexpr int kMostPronunciations = 1 << 20;

  // Word w has variants[w] pronunciations, perhaps none. `lengths` counts each one's phones.
  Vocabulary(std::span<const int> variants, std::span<const uint8_t> lengths,
             std::span<const uint8_t> phones);

  int words() const { return static_cast<int>(first_variant_.size()) - 1; }
  int size() const { return static_cast<int>(words_.size()); }
  int highest_phone() const { return highest_phone_; }
  int word(int pronunciation) const { return words_[pronunciation]; }
  std::span<const int> pronunciations(int word) const {
    return {variants_.data() + first_variant_[word], variants_.data() + first_variant_[word + 1]};
  }
  std::span<const uint8_t> phones(int pronunciation) const {
    return {phones_.data() + first_phone_[pronunciation],
            phones_.data() + first_phone_[pronunciation + 1]};
  }
  // kNone past the end, which is also how the shorter of two pronunciations sorts.
  int phone(int pronunciation, int position) const {
    const int at = first_phone_[pronunciation] + position;
    return at < first_phone_[pronunciation + 1] ? phones_[at] : kNone;
  }

  // Splits a branch by the phone at `position`: `visit(phone, first, last)` for each part of
  // [first, last). `number` maps that range, in order, to pronunciations which agree before there.
  template <class Number, class Visit>
  void split(int first, int last, int position, Number number, Visit visit) const {
    while (first < last) {
      const int found = phone(number(first), position);
      const auto same = [&](int at) { return at < last && phone(number(at), position) == found; };
      int inside = first, step = 1;  // gallop, since most parts are small
      for (; same(inside + step); step *= 2) inside += step;
      while (step /= 2) inside += same(inside + step) ? step : 0;
      visit(found, first, inside + 1);
      first = inside + 1;
    }
  }

 private:
  std::vector<int> words_, first_phone_, variants_, first_variant_;
  std::vector<uint8_t> phones_;
  int highest_phone_ = 0;
};

}  // namespace elocute
