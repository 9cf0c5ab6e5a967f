// Turns a reading's evidence into predicted expert ratings, with an ensemble of small networks.
#pragma once

#include <map>
#include <string>

#include "engine/scoring/dense.h"

namespace elocute {

struct Levels {
  Matrix phone, word, sentence;
};

// Every member has four stages. `sound` looks at a phone alone; `phone` adds its `neighbours`, word
// and sentence; `word` and `sentence` pool those. A linear head per level reads all the members.
// Immutable, so one serves every thread.
class Fusion {
 public:
  explicit Fusion(const std::map<std::string, std::vector<Layer>>& stages);

  // What the heads read. `word_starts` gives each word's first phone.
  Levels hidden(const Matrix& phones, std::span<const int> word_starts, const Matrix& facts) const;

  // From 0 to 1.
  Levels rate(const Levels& hidden) const;

 private:
  DenseStack sound_, neighbours_, phone_, word_, sentence_, phone_head_, word_head_, sentence_head_;
};

}  // namespace elocute
