// pocketfft's real transform, without its plan cache and its threads.
#pragma once

#include <cstdlib>

#ifndef _WIN32  // which has no aligned_alloc, and where pocketfft asks for none
namespace pocketfft::detail {

// pocketfft asks for sizes that are no multiple of the alignment, which an allocator may refuse.
// Its calls find this function first.
inline void* aligned_alloc(size_t alignment, size_t size) {
  return std::aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

}  // namespace pocketfft::detail
#endif

#define POCKETFFT_CACHE_SIZE 0
#define POCKETFFT_NO_MULTITHREADING
#include <pythonic/numpy/fft/pocketfft.hpp>

namespace elocute {

struct FftPlan : pocketfft::detail::rfftp<float> {
  using rfftp::rfftp;
};

}  // namespace elocute
