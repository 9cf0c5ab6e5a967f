// Numbers distinct keys from 0, in the order in which they come.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace elocute {

inline constexpr int kNone = -1;

// Whether each of these can index something of that size.
inline bool all_below(std::span<const int> values, size_t limit) {
  return std::ranges::all_of(values, [=](int value) { return static_cast<size_t>(value) < limit; });
}

// A hash table with open addressing. A key is a struct of whole 32-bit words, with no padding.
template <class Key>
class Index {
  static_assert(std::has_unique_object_representations_v<Key>);

 public:
  int size() const { return static_cast<int>(keys_.size()); }
  const Key& operator[](int number) const { return keys_[number]; }
  const std::vector<Key>& keys() const { return keys_; }

  // The key's number, or kNone.
  int find(const Key& key) const { return buckets_[bucket(key)]; }

  // The key's number, which is the next one if the key is new.
  int add(const Key& key) {
    if (2 * keys_.size() > buckets_.size()) {
      buckets_.assign(2 * buckets_.size(), kNone);
      for (int i = 0; i < size(); ++i) buckets_[bucket(keys_[i])] = i;
    }
    int& found = buckets_[bucket(key)];
    if (found == kNone) {
      found = size();
      keys_.push_back(key);
    }
    return found;
  }

  // Keeps the memory.
  void clear() {
    keys_.clear();
    buckets_.assign(buckets_.size(), kNone);
  }

 private:
  using Words = std::array<uint32_t, sizeof(Key) / 4>;

  size_t bucket(const Key& key) const {
    const auto words = std::bit_cast<Words>(key);
    uint64_t hash = 0;
    for (uint32_t word : words) hash = (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15u;
    for (size_t at = hash >> 32;; ++at) {
      at &= buckets_.size() - 1;
      if (buckets_[at] == kNone || std::bit_cast<Words>(keys_[buckets_[at]]) == words) return at;
    }
  }

  std::vector<Key> keys_;
  std::vector<int> buckets_ = std::vector<int>(64, kNone);
};

}  // namespace elocute
