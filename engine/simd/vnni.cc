// The one kernel that gains from AVX-512's neural network instructions (VNNI).
#include "engine/simd/pair_bodies.h"

namespace elocute {
namespace {

struct Pairs {
  static __m512i multiply_add(const float& weight, __m512i values, __m512i sum) {
#ifdef __GNUC__
    // GCC would broadcast with an instruction of its own, which costs a third more on a shared
    // core.
    asm("vpdpwssd %2%{1to16%}, %1, %0" : "+v"(sum) : "v"(values), "m"(weight));
    return sum;
#else
    return _mm512_dpwssd_epi32(sum, values, _mm512_castps_si512(_mm512_set1_ps(weight)));
#endif
  }
};

}  // namespace

extern constinit const AffineOfPairs kVnniAffine = PairBodies<xsimd::avx512f, Pairs>::affine;

}  // namespace elocute
