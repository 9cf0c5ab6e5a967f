// A word's first phone gets a copy per left context and its last a copy per right context. Copies
// that have the same HMM are shared. Words meet at one junction per pair of contexts.
#include "engine/graph/expand.h"

#include <cmath>
#include <utility>

#include "engine/checkpoint.h"
#include "engine/frames.h"

namespace elocute {
namespace {

// A state of the word graph.
struct Boundary {
  std::vector<int> lefts, rights;  // the phones on either side, silence first
  int before_pause, after_pause;   // junctions
  int first_joint;                 // of the junctions between two words
  std::vector<int> landings = {};  // the states that they come from

  int joint(int left, int right) const {
    return first_joint + (left - 1) * (static_cast<int>(rights.size()) - 1) + right - 1;
  }
  // Where a word that ends in lefts[left] goes, if it was said as leading into rights[right].
  int after_word(int left, int right) const { return right ? joint(left, right) : before_pause; }
  int before_word(int left, int right) const { return left ? joint(left, right) : after_pause; }
};

// A word's own phone among a boundary's contexts, past the leading silence.
int index_in(const std::vector<int>& phones, int phone) {
  return static_cast<int>(std::find(phones.begin() + 1, phones.end(), phone) - phones.begin());
}

class Expander {
 public:
  Expander(const HmmSet& hmms, const WordGraph& words) : hmms_(hmms), words_(words) {}

  Expansion run() {
    find_boundaries();
    for (arc_index_ = 0; arc_index_ < std::ssize(words_.arcs); ++arc_index_) {
      if (arc_index_ % 64 == 0) checkpoint();
      const WordArc& arc = words_.arcs[arc_index_];
      if (!is_word(arc)) {
        add_pause(arc);
      } else if (arc.phones.size() == 1) {
        add_one_phone_word(arc);
      } else {
        add_word(arc);
      }
    }
    if (words_.stand_in != kNone) add_stand_ins();
    out_.start = boundaries_[0].after_pause;
    out_.end = boundaries_[words_.final_state].before_pause;
    return std::move(out_);
  }

 private:
  bool is_word(const WordArc& arc) const {
    return !arc.phones.empty() && !hmms_.is_filler(arc.phones.front());
  }

  void find_boundaries() {
    int last = words_.final_state;
    require(last >= 0, "the final state is negative");
    for (const WordArc& arc : words_.arcs) {
      require(arc.from >= 0 && arc.to >= 0 && arc.weight > kImpossible && arc.weight < -kImpossible,
              "an arc has a negative state or no finite weight");
      for (int phone : arc.phones) {
        require(0 <= phone && phone < hmms_.phones(), "an arc names a missing phone");
      }
      last = std::max({last, arc.from, arc.to});
    }
    boundaries_.assign(last + size_t{1}, {{hmms_.silence()}, {hmms_.silence()}, 0, 0, 0});
    for (const Landing& landing : words_.landings) {
      require(all_below(std::array{landing.from, landing.to}, boundaries_.size()),
              "a landing names a state that no arc has");
      boundaries_[landing.to].landings.push_back(landing.from);
    }
    const auto note = [](std::vector<int>& phones, int phone) {
      if (index_in(phones, phone) == std::ssize(phones)) phones.push_back(phone);
    };
    for (const WordArc& arc : words_.arcs) {
      if (!is_word(arc)) continue;
      note(boundaries_[arc.from].rights, arc.phones.front());
      note(boundaries_[arc.to].lefts, arc.phones.back());
    }
    for (Boundary& boundary : boundaries_) {
      // Two junctions put a pause between a word that ends towards silence and one that starts
      // from it. Without words on both sides, one is enough.
      const bool between_words = boundary.lefts.size() > 1 && boundary.rights.size() > 1;
      boundary.after_pause = static_cast<int>(out_.nodes.size());
      boundary.before_pause = boundary.after_pause + between_words;
      boundary.first_joint = boundary.before_pause + 1;
      out_.nodes.resize(boundary.first_joint +
                        (boundary.lefts.size() - 1) * (boundary.rights.size() - 1));
      if (between_words) link(boundary.after_pause, boundary.before_pause);
    }
  }

  void link(int from, int to, float weight = 0, int label = kNone) {
    out_.links.push_back({from, {to, weight, label}});
  }

  // Leads into a word's first phone, in its copy for the context lefts[left].
  void enter(const WordArc& arc, int left, int first_node) {
    const Boundary& from = boundaries_[arc.from];
    link(from.before_word(left, index_in(from.rights, arc.phones.front())), first_node, arc.weight);
    if (left) return;
    for (int state : from.landings) link(boundaries_[state].before_pause, first_node, arc.weight);
  }

  // The node for a phone of the current arc. One with the same HMM from `shared_from` on is reused.
  int node(int position, Position place, int left, int right, size_t shared_from) {
    const int phone = words_.arcs[arc_index_].phones[position];
    const int hmm = hmms_.hmm(place, phone, left, right);
    for (size_t i = shared_from; i < out_.nodes.size(); ++i) {
      if (out_.nodes[i].hmm == hmm) return static_cast<int>(i);
    }
    out_.nodes.push_back(
        {.hmm = hmm, .word_arc = arc_index_, .position = position, .phone = phone});
    return static_cast<int>(out_.nodes.size()) - 1;
  }

  void add_pause(const WordArc& arc) {
    int previous = boundaries_[arc.from].before_pause;
    float weight = arc.weight;
    for (int i = 0; i < std::ssize(arc.phones); ++i) {
      const int next =
          node(i, Position::kSingle, hmms_.silence(), hmms_.silence(), out_.nodes.size());
      link(std::exchange(previous, next), next, std::exchange(weight, 0.f));
    }
    link(previous, boundaries_[arc.to].after_pause, weight, arc.label);
  }

  // Adds the last phone once per right context, and returns the first of those nodes.
  int add_endings(const WordArc& arc, Position place, int left) {
    const Boundary& to = boundaries_[arc.to];
    const int last = static_cast<int>(arc.phones.size()) - 1;
    const int first = static_cast<int>(out_.nodes.size());
    const int ending = index_in(to.lefts, arc.phones.back());
    for (int right = 0; right < std::ssize(to.rights); ++right) {
      link(node(last, place, left, to.rights[right], first), to.after_word(ending, right), 0,
           arc.label);
    }
    return first;
  }

  void add_one_phone_word(const WordArc& arc) {
    const Boundary& from = boundaries_[arc.from];
    for (int left = 0; left < std::ssize(from.lefts); ++left) {
      for (int i = add_endings(arc, Position::kSingle, from.lefts[left]);
           i < std::ssize(out_.nodes); ++i) {
        enter(arc, left, i);
      }
    }
  }

  void add_word(const WordArc& arc) {
    const Boundary& from = boundaries_[arc.from];
    const std::vector<int>& phones = arc.phones;
    int previous = static_cast<int>(out_.nodes.size());
    for (int left = 0; left < std::ssize(from.lefts); ++left) {
      enter(arc, left, node(0, Position::kBegin, from.lefts[left], phones[1], previous));
    }
    for (int i = 1; i < std::ssize(phones); ++i) {
      const int current =
          i + 1 < std::ssize(phones)
              ? node(i, Position::kInternal, phones[i - 1], phones[i + 1], out_.nodes.size())
              : add_endings(arc, Position::kEnd, phones[i - 1]);
      for (int source = previous; source < current; ++source) {
        for (int target = current; target < std::ssize(out_.nodes); ++target) link(source, target);
      }
      previous = current;
    }
  }

  void add_stand_ins() {
    require(0 <= words_.stand_in && words_.stand_in < hmms_.phones() &&
                std::isfinite(words_.stand_in_weight),
            "the stand-in needs a phone and a finite weight");
    const int hmm = hmms_.alone(words_.stand_in);
    std::vector<int> twin(out_.nodes.size(), kNone);
    for (size_t i = 0; i < twin.size(); ++i) {
      Node copy = out_.nodes[i];
      if (copy.hmm == kNone || hmms_.is_filler(copy.phone)) continue;
      // One twin serves all of a phone's context copies, which are adjacent.
      const Node& last = out_.nodes.back();
      copy.hmm = hmm;
      if (last.hmm != hmm || last.word_arc != copy.word_arc || last.position != copy.position) {
        out_.nodes.push_back(copy);
      }
      twin[i] = static_cast<int>(out_.nodes.size()) - 1;
    }
    Index<std::array<int, 2>> linked;
    const auto link_once = [&](int from, int to, float weight, int label) {
      if (const int next = linked.size(); linked.add({from, to}) == next)
        link(from, to, weight, label);
    };
    for (size_t i = 0, count = out_.links.size(); i < count; ++i) {
      const auto [from, arc] = out_.links[i];
      const float weight = arc.weight + words_.stand_in_weight;
      if (twin[from] != kNone) link_once(twin[from], arc.target, arc.weight, arc.label);
      if (twin[arc.target] == kNone) continue;
      link_once(from, twin[arc.target], weight, arc.label);
      if (twin[from] != kNone) link_once(twin[from], twin[arc.target], weight, arc.label);
    }
  }

  const HmmSet& hmms_;
  const WordGraph& words_;
  std::vector<Boundary> boundaries_;
  int arc_index_ = 0;
  Expansion out_;
};

}  // namespace

Expansion expand(const HmmSet& hmms, const WordGraph& words) { return Expander(hmms, words).run(); }

}  // namespace elocute
