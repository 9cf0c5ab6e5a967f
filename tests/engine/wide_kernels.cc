// The kernels over sixteen lanes of plain C++. On any processor, this tests the tiles and sums in
// the shapes that AVX-512 gives them, though not that set's own instructions.
#define XSIMD_WITH_EMULATED 1
#include "engine/simd/kernel_bodies.h"

namespace elocute::testing {

extern constinit const Kernels kWide = KernelBodies<xsimd::emulated<512>>::table("emulated 512");

}  // namespace elocute::testing
