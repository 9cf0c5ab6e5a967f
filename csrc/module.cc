// The extension module `elocute._engine`.
#include "csrc/bindings.h"

PYBIND11_MODULE(_engine, module) {
  using namespace elocute::bindings;
  bind_checkpoint(module);
  bind_frames(module);
  bind_simd(module);
  bind_stage(module);
  bind_acoustic(module);
  bind_frontend(module);
  bind_graph(module);
  bind_search(module);
  bind_prosody(module);
  bind_scoring(module);
  bind_train(module);
}
