// The kernels for AVX2 with FMA.
#include "engine/simd/kernel_bodies.h"

namespace elocute {

extern constinit const Kernels kAvx2 = KernelBodies<xsimd::fma3<xsimd::avx2>>::table("avx2");

}  // namespace elocute
