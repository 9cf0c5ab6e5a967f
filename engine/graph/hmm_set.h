// The hidden Markov model (HMM) of each phone in each context.
#pragma once

#include <span>
#include <vector>

namespace elocute {

enum class Position { kInternal, kBegin, kEnd, kSingle };  // of a phone in its word

// Log probabilities of arriving in a state from itself, the state before and the one before that.
struct Arrivals {
  float stay, step, skip;
  int frames_to_leave;  // the fewest further frames that a token here spends in this HMM
};

struct HmmParameters {
  int phones = 0, states = 0, silence = 0;
  std::vector<bool> filler;             // per phone: silence or noise, which has no context
  std::span<const int> hmm_of_context;  // [position, phone, left, right]
  std::span<const int> senones;         // [hmms, states]
  std::span<const int> matrix_of_hmm;   // [hmms]
  std::span<const float> transitions;   // [matrices, states, states + 1], natural log
};

// Immutable, so one serves every thread.
class HmmSet {
 public:
  explicit HmmSet(const HmmParameters& parameters);

  int phones() const { return phones_; }
  int states() const { return states_; }
  int senone_count() const { return senone_count_; }
  int fewest_frames() const { return fewest_frames_; }  // that any HMM takes
  int silence() const { return silence_; }
  bool is_filler(int phone) const { return filler_[phone]; }

  int hmm(Position position, int phone, int left, int right) const {
    const size_t centre = static_cast<size_t>(position) * phones_ + phone;
    return hmm_of_context_[(centre * phones_ + left) * phones_ + right];
  }
  int alone(int phone) const { return hmm(Position::kSingle, phone, silence_, silence_); }
  const int* senones(int hmm) const { return &senones_[static_cast<size_t>(hmm) * states_]; }
  // [states + 1]; the last is the exit.
  const Arrivals* arrivals(int hmm) const {
    return &arrivals_[matrix_of_hmm_[hmm] * (states_ + 1)];
  }

 private:
  int phones_, states_, silence_, senone_count_ = 0, fewest_frames_ = states_;
  std::vector<bool> filler_;
  std::vector<int> hmm_of_context_, senones_, matrix_of_hmm_;
  std::vector<Arrivals> arrivals_;
};

}  // namespace elocute
