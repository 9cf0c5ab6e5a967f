// pocketfft's real transform, without its plan cache and its threads.
#pragma once

#define POCKETFFT_CACHE_SIZE 0
#define POCKETFFT_NO_MULTITHREADING
#include <pythonic/numpy/fft/pocketfft.hpp>

namespace elocute {

struct FftPlan : pocketfft::detail::rfftp<float> {
  using rfftp::rfftp;
};

}  // namespace elocute
