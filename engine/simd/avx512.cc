// The kernels for AVX-512.
#include "engine/simd/kernel_bodies.h"

namespace elocute {

extern constinit const Kernels kAvx512 = KernelBodies<xsimd::avx512f>::table("avx512");

}  // namespace elocute
