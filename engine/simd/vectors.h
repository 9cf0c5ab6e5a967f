// xsimd, for the kernels alone.
#pragma once

// GCC 12 mistakes the deliberately undefined vectors in its own AVX-512 intrinsics for errors.
#if !defined(__clang__) && __GNUC__ == 12 && defined(__AVX512F__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include <xsimd/xsimd.hpp>
