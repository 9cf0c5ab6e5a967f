// The kernels for AVX2 with FMA.
#include "engine/simd/kernel_bodies.h"
#include "engine/simd/pair_bodies.h"

namespace elocute {
namespace {

using Arch = xsimd::fma3<xsimd::avx2>;

struct Pairs {
  static __m256i multiply_add(const float& weight, __m256i values, __m256i sum) {
    return _mm256_add_epi32(sum,
                            _mm256_madd_epi16(_mm256_castps_si256(_mm256_set1_ps(weight)), values));
  }
};

}  // namespace

extern constinit const Kernels kAvx2 =
    KernelBodies<Arch>::table("avx2", PairBodies<Arch, Pairs>::affine);

}  // namespace elocute
