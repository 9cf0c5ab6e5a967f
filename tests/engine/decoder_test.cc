// Languages, their unfolding graph and the short lists, on random words and scores.
#include <numeric>

#include "engine/acoustic/background.h"
#include "engine/search/decoder.h"
#include "engine/search/shortlist.h"
#include "tests/engine/native.h"

namespace elocute::testing {
namespace {

std::shared_ptr<const Vocabulary> random_vocabulary(int words) {
  std::vector<uint8_t> lengths(words), phones;
  for (uint8_t& length : lengths) {
    length = 1 + random_below(6);
    for (int i = 0; i < length; ++i) phones.push_back(1 + random_below(kPhones - 1));
  }
  return std::make_shared<Vocabulary>(std::vector(words, 1), lengths, phones);
}

std::shared_ptr<const Language> random_trigrams(std::shared_ptr<const Vocabulary> vocabulary) {
  const int words = vocabulary->words();
  std::vector<int> ids(3 * words);
  std::iota(ids.begin(), ids.begin() + words, 0);
  for (int& id : std::span(ids).subspan(words)) id = random_below(words);
  const std::vector<float> weights = random_values(words, -3, 0);
  NGramBuilder builder(vocabulary, 0, 1);
  for (auto take : {&NGramBuilder::count, &NGramBuilder::add}) {
    for (int order = 1; order <= 3; ++order) {
      (builder.*take)({order, std::span(ids).first(order * words), weights, weights});
    }
  }
  return std::make_shared<Language>(builder.finish());
}

Transcript decode(std::shared_ptr<const HmmSet> hmms, std::shared_ptr<const Language> language,
                  const Frames& table, const SearchOptions& search) {
  TableScorer scores(table);
  BackgroundScorer scorer(scores, *hmms);
  Decoder decoder(hmms, language, {2, 1, 3, 9}, search, table.frames());
  decoder.advance(scorer, 0, table.frames() / 2);
  check(!decoder.transcript().complete);
  decoder.advance(scorer, table.frames() / 2, table.frames());
  const Transcript transcript = decoder.transcript();
  int reached = 0;
  for (size_t i = 0; i < transcript.words.size(); ++i) {
    const FoundWord& word = transcript.words[i];
    check(word.word == transcript.hypotheses.at(0).labels.at(i) && reached <= word.start);
    reached = word.end;
  }
  check(reached <= table.frames());
  return transcript;
}

void test_short_lists(int states, int frames) {
  const auto hmms = random_hmms(states);
  const auto vocabulary = random_vocabulary(80);
  const Frames table = random_frames(kHmms * states, frames, -9, 0);
  const std::vector<int> kept = select_by_string(*vocabulary, *hmms, table, 7);
  check(kept.size() <= 7 && kept.empty() == (frames < states));
  const auto list = std::make_shared<Language>(list_language(vocabulary, kept));
  check(decode(hmms, list, table, {1e9, 9999, 3}).words.size() == !kept.empty());

  const PhoneTrust trust = {std::vector(kPhones, 0.f), std::vector(kPhones, true)};
  const std::vector<Segment> heard = hear_phones(hmms, table);
  check(std::ranges::includes(select_by_trust(*vocabulary, heard, trust, Rule::kFirstOrSecond),
                              select_by_trust(*vocabulary, heard, trust, Rule::kFirstThree)) ||
        heard.empty());
}

}  // namespace

void test_decoder() {
  for (int states : {1, 3, 5}) {
    for (int frames : kFrameCounts) {
      test_short_lists(states, frames);
      const Frames table = random_frames(kHmms * states, frames, -9, 0);
      for (const SearchOptions& search : {SearchOptions{0, 1, 1}, {20, 30, 1}, {20, 30, 3}}) {
        decode(random_hmms(states), random_trigrams(random_vocabulary(30)), table, search);
      }
    }
  }
  // Large and long enough for the graph to forget.
  const Frames table = random_frames(kHmms, 400, -2, 0);
  check(decode(random_hmms(1), random_trigrams(random_vocabulary(20000)), table, {40, 300, 1})
            .complete);
}

}  // namespace elocute::testing
