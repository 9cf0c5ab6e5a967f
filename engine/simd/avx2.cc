// The kernels for AVX2 with FMA.
#include "engine/simd/kernel_bodies.h"

namespace elocute {
namespace {

struct Pairs {
  static __m256i multiply(__m256i a, __m256i b) { return _mm256_madd_epi16(a, b); }
};

}  // namespace

extern constinit const Kernels kAvx2 = KernelBodies<xsimd::fma3<xsimd::avx2>, Pairs>::table("avx2");

}  // namespace elocute
