// Picks the kernels that this processor can run.
#include <atomic>

#include "engine/simd/kernels.h"

namespace elocute {

extern const Kernels kSse2, kAvx2, kAvx512, kNeon;

namespace {

std::vector<const Kernels*> runnable() {
#ifdef __aarch64__
  return {&kNeon};
#else
  // Unlike xsimd's test, the compiler's also asks whether the system saves the wide registers.
  __builtin_cpu_init();
  std::vector<const Kernels*> found = {&kSse2};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) found.push_back(&kAvx2);
  if (__builtin_cpu_supports("avx512f")) found.push_back(&kAvx512);
  return found;
#endif
}

std::atomic<const Kernels*> chosen = runnable().back();

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const Kernels* candidate : runnable()) names.push_back(candidate->name);
  return names;
}

void use_instruction_set(const std::string& name) {
  for (const Kernels* candidate : runnable()) {
    if (candidate->name == name) return chosen.store(candidate);
  }
  throw std::invalid_argument("this processor cannot run that instruction set");
}

const Kernels& kernels() { return *chosen.load(std::memory_order_relaxed); }

}  // namespace elocute
