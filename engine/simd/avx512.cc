// The kernels for AVX-512, with its byte and word instructions.

// GCC 12 mistakes the deliberately undefined vectors in its own intrinsics for errors.
#if !defined(__clang__) && __GNUC__ == 12
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include "engine/simd/kernel_bodies.h"

namespace elocute {
namespace {

struct Pairs {
  static __m512i multiply(__m512i a, __m512i b) { return _mm512_madd_epi16(a, b); }
};

}  // namespace

extern constinit const Kernels kAvx512 = KernelBodies<xsimd::avx512f, Pairs>::table("avx512");

}  // namespace elocute
