// Lets the embedding program stop a long computation.
#pragma once

namespace elocute {

// Set once, before any work starts. It stops the calling thread's work by throwing.
inline void (*checkpoint_hook)() = nullptr;

// Every loop over frames calls this about once a block.
inline void checkpoint() {
  if (checkpoint_hook) checkpoint_hook();
}

}  // namespace elocute
