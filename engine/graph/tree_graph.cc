// A node's arcs are worked out when a token first leaves it, and an arc's target when a token first
// passes along it. A word runs: opening, a branch per phone but the last, closing, last phone.
#include "engine/graph/tree_graph.h"

#include <cmath>

namespace elocute {
namespace {

constexpr int kFewestArcsToForget = 120'000, kMostOutlooks = 3000;
constexpr int kLastRank = 1 << 30;
constexpr float kHomophonePenalty = 0.01f;  // so that a tie goes to the word that was listed first

}  // namespace

TreeGraph::TreeGraph(std::shared_ptr<const HmmSet> hmms, std::shared_ptr<const Language> language,
                     const LanguageOptions& options)
    : hmms_(std::move(hmms)),
      language_(std::move(language)),
      vocabulary_(*language_->vocabulary),
      options_(options),
      most_arcs_(kFewestArcsToForget) {
  require(vocabulary_.highest_phone() < hmms_->phones() && hmms_->phones() <= 256,
          "the vocabulary does not match the phones");
  require(options.weight > 0 && std::isfinite(options.weight + options.word_penalty) &&
              options.silence_penalty >= 0 && options.noise_penalty >= 0 &&
              options.phone_penalty >= 0,
          "the language weight or a penalty is out of range");
}

int TreeGraph::start() {
  const int seen = outlook(language_->start);
  return link({.kind = Kind::kResume, .state = language_->start}, outlooks_[seen].best);
}

int TreeGraph::end() { return link({.kind = Kind::kEnd}, 0); }

std::span<const Arc> TreeGraph::arcs(int index, float least) {
  if (entries_[index].first_arc == kNone) unfold(index);
  const int first = entries_[index].first_arc, all = entries_[index].arcs;
  int count = 0;
  while (count < all && arcs_[first + count].weight >= least) ++count;
  while (entries_[index].linked < count) {
    const int arc = first + entries_[index].linked++;
    arcs_[arc].target = link(leads_[arc].place, leads_[arc].lookahead);
  }
  return {arcs_.data() + first, static_cast<size_t>(count)};
}

void TreeGraph::keep_only(const std::vector<int*>& nodes) {
  std::vector<std::pair<Place, float>> kept;
  for (const int* index : nodes) kept.emplace_back(places_[*index], node(*index).lookahead);
  places_.clear();
  entries_.clear();
  leads_.clear();
  arcs_.clear();
  if (states_.size() > kMostOutlooks) {
    states_.clear();
    outlooks_.clear();
    openings_.clear();
  }
  for (size_t i = 0; i < kept.size(); ++i) *nodes[i] = link(kept[i].first, kept[i].second);
  most_arcs_ = std::max(kFewestArcsToForget, 16 * size());
}

int TreeGraph::link(const Place& place, float lookahead) {
  const int index = places_.add(place);
  if (index == std::ssize(entries_)) {
    entries_.push_back({describe(place)});
    entries_.back().node.lookahead = lookahead;
  }
  return index;
}

// How many frames must follow is only a lower bound here, since the rest is not unfolded.
Node TreeGraph::describe(const Place& place) {
  Node node = {.hmm = place.hmm, .position = place.position};
  int phones_after = 0;
  switch (place.kind) {
    case Kind::kOpening:
      node.rank = kLastRank - 1 - outlooks_[outlook(place.state)].depth;
      phones_after = 1;
      break;
    case Kind::kClosing:
      node.rank = kLastRank;
      phones_after = 1;
      break;
    case Kind::kFiller:
      node.phone = place.right;
      break;
    case Kind::kBranch: {
      const auto phones = vocabulary_.phones(language_->choices[place.first].pronunciation());
      node.phone = phones[place.position];
      phones_after = place.last - place.first > 1 ? 1 : std::ssize(phones) - 1 - place.position;
      break;
    }
    case Kind::kLastPhone:
      node.phone = vocabulary_.phones(place.first).back();
      node.ended_word = vocabulary_.word(place.first);
      break;
    default:
      node.rank = static_cast<int>(place.kind);
  }
  node.frames_needed = node.frames_after = phones_after * hmms_->fewest_frames();
  if (node.hmm != kNone) node.frames_needed += hmms_->fewest_frames();
  return node;
}

void TreeGraph::unfold(int index) {
  const Place place = places_[index];
  const int first = static_cast<int>(leads_.size());
  switch (place.kind) {
    case Kind::kResume:
      lead_to_openings(place, hmms_->silence());
      break;
    case Kind::kLastPhone:
      lead_to_openings(place, node(index).phone);
      break;
    case Kind::kRest:
      lead_to({.kind = Kind::kEnd}, 0, outlooks_[outlook(place.state)].ending);
      lead_to_fillers(place.state);
      break;
    case Kind::kFiller:
      lead_to({.kind = Kind::kResume, .state = place.state}, node(index).lookahead);
      break;
    case Kind::kOpening: {
      const Opening own = openings(outlook(place.state))[place.right];
      lead_into_tree(place, own.first, own.last, 0, place.left);
      const Language::State& state = language_->states[place.state];
      if (state.backoff == kNone) break;
      Place shorter = place;
      shorter.state = state.backoff;
      lead_to(shorter, openings(outlook(state.backoff))[place.right].best,
              options_.weight * state.backoff_weight);
      break;
    }
    case Kind::kBranch:
      lead_into_tree(place, place.first, place.last, place.position + 1, node(index).phone);
      break;
    case Kind::kClosing:
      lead_to_last_phones(place);
      break;
    case Kind::kEnd:
      break;
  }
  std::ranges::sort(leads_.begin() + first, leads_.end(), std::greater(), &Lead::weight);
  for (const Lead& lead : std::span(leads_).subspan(first)) {
    arcs_.push_back({kNone, lead.weight - node(index).lookahead, lead.label});
  }
  entries_[index].first_arc = first;
  entries_[index].arcs = static_cast<int>(leads_.size()) - first;
}

void TreeGraph::lead_to(const Place& place, float lookahead, float weight, int label) {
  if (weight + lookahead > kImpossible) {
    leads_.push_back({place, lookahead, weight + lookahead, label});
  }
}

void TreeGraph::lead_to_openings(const Place& from, int left) {
  const int seen = outlook(from.state);
  for (int right = 0; right < hmms_->phones(); ++right) {
    if (from.kind == Kind::kLastPhone && last_hmm(from, right) != from.hmm) continue;
    if (right == hmms_->silence()) {
      lead_to({.kind = Kind::kRest, .state = from.state}, outlooks_[seen].best);
    } else {
      lead_to(
          {Kind::kOpening, static_cast<uint8_t>(left), static_cast<uint8_t>(right), 0, from.state},
          openings(seen)[right].best);
    }
  }
}

// The choices agree up to and including the phone at `position`, which is the next to be said.
void TreeGraph::lead_into_tree(const Place& from, int first, int last, int position, int left) {
  if (first == last) return;
  const int phone = vocabulary_.phone(language_->choices[first].pronunciation(), position);
  const auto at = static_cast<uint8_t>(position);
  split(first, last, position + 1, [&](int right, int begin, int end) {
    if (right != kNone) {
      const int hmm =
          hmms_->hmm(position ? Position::kInternal : Position::kBegin, phone, left, right);
      lead_to({Kind::kBranch, 0, 0, at, from.state, begin, end, hmm}, best_weight(begin, end),
              -options_.phone_penalty);
      return;
    }
    for (int choice = begin; choice < end; ++choice) {
      const int pronunciation = language_->choices[choice].pronunciation();
      const int word = vocabulary_.word(pronunciation);
      lead_to({Kind::kClosing, static_cast<uint8_t>(left), 0, at,
               language_->after(from.state, word), pronunciation},
              0, best_weight(choice, choice + 1) - kHomophonePenalty * (choice - begin), word);
    }
  });
}

void TreeGraph::lead_to_last_phones(const Place& from) {
  const int seen = outlook(from.state);
  const auto first = std::ssize(leads_);
  Place place = from;
  place.kind = Kind::kLastPhone;
  for (int right = 0; right < hmms_->phones(); ++right) {
    const float best =
        right == hmms_->silence() ? outlooks_[seen].best : openings(seen)[right].best;
    if (best == kImpossible) continue;
    place.hmm = last_hmm(from, right);
    const auto same = std::find_if(leads_.begin() + first, leads_.end(),
                                   [&](const Lead& lead) { return lead.place.hmm == place.hmm; });
    if (same == leads_.end()) {
      lead_to(place, best);
    } else {
      same->lookahead = same->weight = std::max(same->weight, best);
    }
  }
}

void TreeGraph::lead_to_fillers(int state) {
  const int silence = hmms_->silence();
  for (int phone = 0; phone < hmms_->phones(); ++phone) {
    if (!hmms_->is_filler(phone)) continue;
    lead_to({.kind = Kind::kFiller,
             .right = static_cast<uint8_t>(phone),
             .state = state,
             .hmm = hmms_->alone(phone)},
            outlooks_[outlook(state)].best,
            phone == silence ? -options_.silence_penalty : -options_.noise_penalty);
  }
}

int TreeGraph::outlook(int state) {
  if (const int seen = states_.find(state); seen != kNone) return seen;
  const Language::State& own = language_->states[state];
  const int shorter = own.backoff == kNone ? kNone : outlook(own.backoff);
  const int seen = states_.add(state), phones = hmms_->phones();
  openings_.resize(openings_.size() + phones);
  Opening* const opening = &openings_[seen * phones];
  split(own.first_choice, language_->states[state + 1].first_choice, 0,
        [&](int phone, int first, int last) {
          opening[phone] = {best_weight(first, last), first, last};
        });

  Outlook found = {0, options_.weight * own.final_weight, kImpossible};
  if (shorter != kNone) {
    const float backoff = options_.weight * own.backoff_weight;
    found.depth = outlooks_[shorter].depth + 1;
    found.ending = std::max(found.ending, backoff + outlooks_[shorter].ending);
    for (int phone = 0; phone < phones; ++phone) {
      opening[phone].best = std::max(opening[phone].best, backoff + openings(shorter)[phone].best);
    }
  }
  found.best = found.ending;
  for (int phone = 0; phone < phones; ++phone) {
    found.best = std::max(found.best, opening[phone].best);
  }
  outlooks_.push_back(found);
  return seen;
}

float TreeGraph::best_weight(int first, int last) const {
  const auto least = static_cast<float>(language_->least_cost(first, last));
  return -options_.weight * Choice::kCostUnit * least - options_.word_penalty;
}

int TreeGraph::last_hmm(const Place& place, int right) const {
  return hmms_->hmm(place.position ? Position::kEnd : Position::kSingle,
                    vocabulary_.phones(place.first).back(), place.left, right);
}

template <class Visit>
void TreeGraph::split(int first, int last, int position, Visit visit) const {
  const Choice* choices = language_->choices.data();
  vocabulary_.split(
      first, last, position, [=](int choice) { return choices[choice].pronunciation(); }, visit);
}

}  // namespace elocute
