// The kernels for baseline x86-64.
#include "engine/simd/kernel_bodies.h"

namespace elocute {
namespace {

struct Pairs {
  static __m128i multiply(__m128i a, __m128i b) { return _mm_madd_epi16(a, b); }
};

}  // namespace

extern constinit const Kernels kSse2 = KernelBodies<xsimd::sse2, Pairs>::table("sse2");

}  // namespace elocute
