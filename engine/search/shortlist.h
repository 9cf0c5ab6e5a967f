// The first two of Cucu's three steps for an isolated word: hear its phones with no vocabulary, and
// keep the words that could be meant. The third step is a `Decoder` on those words.
//
// Both read a table of the context-independent states' scores, as [senones, frames].
#pragma once

#include "engine/graph/language.h"
#include "engine/search/search.h"

namespace elocute {

// The best path through a loop of all the phones, less its silences and noises. A segment's score
// is acoustic alone.
std::vector<Segment> hear_phones(std::shared_ptr<const HmmSet> plain_hmms, const Frames& table);

// What a word must contain of the most trusted phones, as in the paper's Table 5.18.
enum class Rule { kFirst, kFirstOrSecond, kFirstTwo, kFirstThree, kFirstIfReliable };

struct PhoneTrust {
  std::vector<float> means;  // per phone: log likelihood per frame, when it is rightly recognised
  std::vector<bool> reliable;
};

// The pronunciations that a rule keeps. Phones are ranked by recTrust: their log likelihood
// per frame, less their mean.
std::vector<int> select_by_trust(const Vocabulary& vocabulary, std::span<const Segment> heard,
                                 const PhoneTrust& trust, Rule rule);

// About the `count` pronunciations whose whole phone strings fit best.
std::vector<int> select_by_string(const Vocabulary& vocabulary, const HmmSet& plain_hmms,
                                  const Frames& table, int count);

}  // namespace elocute
