// The kernels for AVX-512.

// GCC 12 mistakes the deliberately undefined vectors in its own intrinsics for errors.
#if !defined(__clang__) && __GNUC__ == 12
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include "engine/simd/kernel_bodies.h"

namespace elocute {

extern constinit const Kernels kAvx512 = KernelBodies<xsimd::avx512f>::table("avx512");

}  // namespace elocute
