// Picks the kernels that this processor can run.
#include <atomic>

#include "engine/simd/kernels.h"

#if defined(_MSC_VER) && defined(_M_X64)
#include <intrin.h>
#endif

namespace elocute {

extern const Kernels kSse2, kAvx2, kAvx512, kNeon;
extern const AffineOfPairs kVnniAffine;

namespace {

[[maybe_unused]] inline const Kernels* with_vnni(Kernels avx512, AffineOfPairs affine) {
  avx512.name = "vnni";
  avx512.affine_of_pairs = affine;
  static const Kernels vnni = avx512;
  return &vnni;
}

std::vector<const Kernels*> runnable() {
#if defined(__aarch64__) || defined(_M_ARM64)
  return {&kNeon};
#elif defined(_MSC_VER)
  int basic[4], extended[4];  // eax, ebx, ecx, edx
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  const auto has = [](unsigned long long word, unsigned bits) { return (word & bits) == bits; };
  const auto saved = has(basic[2], 1u << 27) ? _xgetbv(0) : 0;  // the registers that Windows saves
  std::vector<const Kernels*> found = {&kSse2};
  if (has(saved, 0x06) && has(basic[2], 1u << 12) && has(extended[1], 1u << 5)) {
    found.push_back(&kAvx2);
    // /arch:AVX512 may use F, DQ, CD, BW and VL.
    if (has(saved, 0xe6) && has(extended[1], 0xd0030000)) {
      found.push_back(&kAvx512);
      if (has(extended[2], 1u << 11)) found.push_back(with_vnni(kAvx512, kVnniAffine));
    }
  }
  return found;
#else
  // Unlike xsimd's test, the compiler's also asks whether the system saves the wide registers.
  __builtin_cpu_init();
  std::vector<const Kernels*> found = {&kSse2};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) found.push_back(&kAvx2);
  if (__builtin_cpu_supports("avx512bw")) {
    found.push_back(&kAvx512);
    if (__builtin_cpu_supports("avx512vnni")) found.push_back(with_vnni(kAvx512, kVnniAffine));
  }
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
