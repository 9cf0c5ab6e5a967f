// The HMM graph of a language, unfolded only where the search goes.
//
// Each of the language's states has a lexical tree, with triphones across words. A node is charged
// in advance with the weight of the best word that it can still become (look-ahead), so unlikely
// branches leave the beam before they cost anything.
#pragma once

#include "engine/graph/graph.h"
#include "engine/graph/language.h"

namespace elocute {

// The penalties are natural logs, on the scale of the acoustic scores.
struct LanguageOptions {
  float weight = 1;  // multiplies the language's log probabilities
  float word_penalty = 0, silence_penalty = 0, noise_penalty = 0;
  float phone_penalty = 0;  // for each but a word's last; more phones can fit any sound better
};

// It grows as it is read, so it belongs to one call. Labels are word numbers.
class TreeGraph {
 public:
  TreeGraph(std::shared_ptr<const HmmSet> hmms, std::shared_ptr<const Language> language,
            const LanguageOptions& options);

  const HmmSet& hmms() const { return *hmms_; }
  int size() const { return places_.size(); }
  int start();
  int end();
  const Node& node(int index) const { return entries_[index].node; }
  // The arcs that weigh at least `least`. They are valid until the next call.
  std::span<const Arc> arcs(int index, float least);

  // Whether it holds enough that `keep_only` is worth its time.
  bool overgrown() const { return std::ssize(arcs_) > most_arcs_; }
  // Forgets all but these nodes, and renumbers them.
  void keep_only(const std::vector<int*>& nodes);

 private:
  enum class Kind : uint8_t {
    kResume,     // junction: after a pause, or at the start
    kRest,       // junction: before a pause, or at the end
    kEnd,        // junction
    kOpening,    // junction: between the phones `left` and `right` of two words
    kClosing,    // junction: the word is known, and only its last phone remains
    kFiller,     // silence or noise: the phone `right`
    kBranch,     // the phone at `position`, for choices that agree on it and on the next
    kLastPhone,  // for all the right contexts that give it this HMM
  };
  // What makes a node itself.
  struct Place {
    Kind kind;
    uint8_t left = 0, right = 0, position = 0;
    int state = 0;
    int first = 0, last = 0;  // a range of choices, or, once the word is known, its pronunciation
    int hmm = kNone;
  };
  struct Entry {
    Node node;
    int first_arc = kNone, arcs = 0;  // heaviest first
    int linked = 0;                   // how many of them have their target yet
  };
  // An arc whose target may not be a node yet.
  struct Lead {
    Place place;
    float lookahead, weight;
    int label;
  };
  // What can follow a state of the language, back-off included.
  struct Outlook {
    int depth;  // of back-offs under it
    float ending, best;
  };
  struct Opening {
    float best = kImpossible;  // of the words that start with this phone
    int first = 0, last = 0;   // the state's own choices among them
  };

  int link(const Place& place, float lookahead);
  Node describe(const Place& place);
  void unfold(int index);
  void lead_to(const Place& place, float lookahead, float weight = 0, int label = kNone);
  void lead_to_openings(const Place& from, int left);
  void lead_into_tree(const Place& from, int first, int last, int position, int left);
  void lead_to_last_phones(const Place& from);
  void lead_to_fillers(int state);

  int outlook(int state);
  const Opening* openings(int outlook) const { return &openings_[outlook * hmms_->phones()]; }
  float best_weight(int first, int last) const;
  int last_hmm(const Place& place, int right) const;
  template <class Visit>
  void split(int first, int last, int position, Visit visit) const;

  std::shared_ptr<const HmmSet> hmms_;
  std::shared_ptr<const Language> language_;
  const Vocabulary& vocabulary_;
  LanguageOptions options_;
  int most_arcs_;

  Index<Place> places_;
  std::vector<Entry> entries_;  // per place
  std::vector<Lead> leads_;
  std::vector<Arc> arcs_;  // per lead
  Index<int> states_;
  std::vector<Outlook> outlooks_;  // per state that has been seen
  std::vector<Opening> openings_;  // [those states, phones]
};

}  // namespace elocute
