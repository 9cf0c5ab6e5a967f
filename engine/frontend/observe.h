// Normalises a whole recording for level, channel and vocal tract length, ready for decoding.
#pragma once

#include "engine/acoustic/mixtures.h"
#include "engine/frontend/activity.h"
#include "engine/frontend/front_end.h"

namespace elocute {

struct ObserveOptions {
  // One mixture over mean-free cepstra of the model's own speakers. The warp is the one under
  // which the recording looks most like them; without it, the warp is `warp`.
  std::shared_ptr<const MixtureModel> typical_speech;
  float warp = 1;
  // A single word's own mean would erase much of the word, so the mean of the log energies is
  // drawn towards this one, which counts as `prior_frames` frames. May be empty.
  std::vector<float> prior_mean;
  float prior_frames = 0;
  // A warp that is chosen is likewise drawn towards `warp`, which counts as this many frames.
  float warp_frames = 0;
};

struct Observation {
  Frames features;      // for the mixtures
  Frames log_energies;  // for a network: less their mean, with no noise suppression
  std::vector<float> mean;
  Activity activity;
  float warp = 1;
  float weight = 0;  // how many frames the recording counted as, against the priors
};

Observation observe(const FrontEnd& front_end, std::span<const float> samples,
                    const ObserveOptions& options);

}  // namespace elocute
