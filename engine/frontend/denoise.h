// The noise suppression that Sphinx models ask for with `-remove_noise`.
#pragma once

#include "engine/frames.h"

namespace elocute {

// Scales [filters, frames] mel energies, on the scale of 16-bit samples, by a gain per filter and
// frame. The gain comes from minimum tracking (Doblinger) and temporal masking (Kim's PNCC).
void suppress_noise(Frames& energies);

}  // namespace elocute
