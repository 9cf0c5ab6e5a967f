// The kernels for baseline x86-64.
#include "engine/simd/kernel_bodies.h"
#include "engine/simd/pair_bodies.h"

namespace elocute {
namespace {

using Arch = xsimd::sse2;

struct Pairs {
  static __m128i multiply_add(const float& weight, __m128i values, __m128i sum) {
    return _mm_add_epi32(sum, _mm_madd_epi16(_mm_castps_si128(_mm_set1_ps(weight)), values));
  }
};

}  // namespace

extern constinit const Kernels kSse2 =
    KernelBodies<Arch>::table("sse2", PairBodies<Arch, Pairs>::affine);

}  // namespace elocute
