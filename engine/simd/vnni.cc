// The one kernel that gains from AVX-512's neural network instructions (VNNI).
#include "engine/simd/pair_bodies.h"

namespace elocute {
namespace {

struct Pairs {
  static __m512i multiply_add(__m512i a, __m512i b, __m512i sum) {
    return _mm512_dpwssd_epi32(sum, a, b);
  }
};

}  // namespace

extern constinit const AffineOfPairs kVnniAffine = PairBodies<xsimd::avx512f, Pairs>::affine;

}  // namespace elocute
