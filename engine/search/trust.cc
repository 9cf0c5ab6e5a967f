// The phone loop, and the paper's rules for choosing words by its most trusted phones.
#include "engine/search/shortlist.h"

namespace elocute {
namespace {

constexpr float kPhonePenalty = 8;  // natural log; balances inserted and deleted phones

}  // namespace

std::vector<Segment> hear_phones(std::shared_ptr<const HmmSet> plain_hmms, const Frames& table) {
  // The phones have no contexts, so jumps between them cost nothing and save every pair a junction.
  WordGraph loop = {{{1, 2, {}}, {3, 1, {}}, {0, 1, {}}}, 1};
  for (int phone = 0; phone < plain_hmms->phones(); ++phone) {
    loop.arcs.push_back({2, 3, {phone}, -kPhonePenalty});
  }
  TableScorer scorer(table);
  std::vector<Segment> path =
      search(Graph(plain_hmms, loop), scorer, 0, table.frames(), {}).segments;
  std::erase_if(path, [&](const Segment& segment) { return plain_hmms->is_filler(segment.phone); });
  for (Segment& segment : path) segment.score += kPhonePenalty;
  return path;
}

std::vector<int> select_by_trust(const Vocabulary& vocabulary, std::span<const Segment> heard,
                                 const PhoneTrust& trust, Rule rule) {
  std::vector<std::pair<float, int>> ranking;
  for (const Segment& segment : heard) {
    require(
        static_cast<size_t>(segment.phone) < std::min(trust.means.size(), trust.reliable.size()),
        "a phone has no measured mean");
    ranking.emplace_back(segment.score / static_cast<float>(segment.end - segment.start) -
                             trust.means[segment.phone],
                         segment.phone);
  }
  std::ranges::sort(ranking, std::greater());
  const bool either = rule == Rule::kFirstOrSecond || rule == Rule::kFirstIfReliable;
  size_t wanted = rule == Rule::kFirst ? 1 : rule == Rule::kFirstThree ? 3 : 2;
  if (rule == Rule::kFirstIfReliable && !ranking.empty() && trust.reliable[ranking[0].second]) {
    wanted = 1;
  }
  std::vector<int> best, kept;
  for (const auto& [value, phone] : ranking) {
    if (best.size() < wanted && std::ranges::count(best, phone) == 0) best.push_back(phone);
  }

  for (int pronunciation = 0; pronunciation < vocabulary.size(); ++pronunciation) {
    const auto phones = vocabulary.phones(pronunciation);
    const auto has = [&](int phone) { return std::ranges::find(phones, phone) != phones.end(); };
    if (either ? std::ranges::any_of(best, has) : std::ranges::all_of(best, has)) {
      kept.push_back(pronunciation);
    }
  }
  return kept;
}

}  // namespace elocute
