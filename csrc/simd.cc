// Binds engine/simd.
#include "csrc/bindings.h"
#include "engine/simd/kernels.h"

namespace elocute::bindings {

void bind_simd(py::module_& module) {
  module.def("instruction_sets", instruction_sets);
  module.def("instruction_set", [] { return kernels().name; });
  module.def("use_instruction_set", use_instruction_set, "name"_a);
}

}  // namespace elocute::bindings
