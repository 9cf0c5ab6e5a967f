// The tokens that wait in one state: the best path for each of its N best label sequences.
//
// One token per state would lose the second-best sequence whenever it meets the best one. With N
// per state, the N best at the end are exact.
#pragma once

#include <cstdint>
#include <utility>

#include "engine/frames.h"
#include "engine/graph/graph.h"

namespace elocute {

struct Token {
  float score = kImpossible;
  int trace = kNone;  // meaningful only in a list's first token: no other is on the best path
  int sequence = 0;
};

// Merges lists of one token. Which one wins is a coin toss to the processor, so nothing branches.
inline void keep_better(Token& token, float own, const Token& other, float weight) {
  const float mine = token.score + own, theirs = other.score + weight;
  const int taken = -static_cast<int>(theirs > mine);
  token.trace ^= (token.trace ^ other.trace) & taken;
  token.sequence ^= (token.sequence ^ other.sequence) & taken;
  token.score = std::max(mine, theirs);
}

// Works on lists of `capacity` tokens, best first, which end early at an impossible score.
class TokenLists {
 public:
  explicit TokenLists(int capacity) : capacity_(capacity), merged_(capacity) {}
  int capacity() const { return capacity_; }
  void allow_sequences(int count) {
    if (count > std::ssize(seen_)) seen_.resize(2 * count);
  }

  // list = the best of (list + own) and (other + weight), keeping each sequence once.
  void merge(Token* list, float own, const Token* other, float weight) {
    float mine = list->score + own, theirs = other->score + weight;
    // Neighbouring states mostly hold the same sequences in the same order. Such a run merges in
    // place, and none of its sequences can come again.
    int done = 0;
    if (theirs > mine) list->trace = other->trace;
    while (std::min(mine, theirs) > kImpossible && list[done].sequence == other[done].sequence) {
      list[done].score = std::max(mine, theirs);
      if (++done == capacity_) return;
      mine = list[done].score + own;
      theirs = other[done].score + weight;
    }
    if (theirs == kImpossible) {
      for (int i = done; i < capacity_ && list[i].score > kImpossible; ++i) list[i].score += own;
    } else if (mine == kImpossible) {
      for (int i = done; i < capacity_; ++i) {
        list[i] = other[i];
        list[i].score += weight;
        if (other[i].score == kImpossible) break;
      }
    } else {
      interleave(list + done, own, other + done, weight, capacity_ - done);
    }
  }

 private:
  void interleave(Token* list, float own, const Token* other, float weight, int size) {
    float mine = list->score + own, theirs = other->score + weight;
    ++round_;
    int count = 0;
    for (int i = 0, j = 0; count < size && std::max(mine, theirs) > kImpossible;) {
      Token& next = merged_[count];
      if (theirs > mine) {
        next = other[j++];
        next.score = std::exchange(theirs, j < size ? other[j].score + weight : kImpossible);
      } else {
        next = list[i++];
        next.score = std::exchange(mine, i < size ? list[i].score + own : kImpossible);
      }
      count += std::exchange(seen_[next.sequence], round_) != round_;
    }
    std::copy_n(merged_.data(), count, list);
    if (count < size) list[count].score = kImpossible;
  }

  int capacity_;
  std::vector<Token> merged_;
  std::vector<uint64_t> seen_;  // per sequence, the last round of merging that took it
  uint64_t round_ = 0;
};

}  // namespace elocute
