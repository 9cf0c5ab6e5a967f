// The kernels for AVX-512, with its byte and word instructions.
#include "engine/simd/kernel_bodies.h"
#include "engine/simd/pair_bodies.h"

namespace elocute {
namespace {

using Arch = xsimd::avx512f;

struct Pairs {
  static __m512i multiply_add(const float& weight, __m512i values, __m512i sum) {
    return _mm512_add_epi32(sum,
                            _mm512_madd_epi16(_mm512_castps_si512(_mm512_set1_ps(weight)), values));
  }
};

}  // namespace

extern constinit const Kernels kAvx512 =
    KernelBodies<Arch>::table("avx512", PairBodies<Arch, Pairs>::affine);

}  // namespace elocute
