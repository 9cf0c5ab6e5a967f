// The kernels for baseline x86-64.
#include "engine/simd/kernel_bodies.h"

namespace elocute {

extern constinit const Kernels kSse2 = KernelBodies<xsimd::sse2>::table("sse2");

}  // namespace elocute
