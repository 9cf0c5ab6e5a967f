// The kernels for 64-bit Arm.
#include "engine/simd/kernel_bodies.h"

namespace elocute {

extern constinit const Kernels kNeon = KernelBodies<xsimd::neon64>::table("neon");

}  // namespace elocute
