// Binds engine/frames.h.
#include "csrc/bindings.h"

namespace elocute::bindings {

void bind_frames(py::module_& module) {
  py::class_<Frames>(module, "Frames")
      .def(py::init([](const Array<float>& values) {
             require(values.ndim() == 2, "expected [rows, frames]");
             Frames frames(static_cast<int>(values.shape(0)), static_cast<int>(values.shape(1)));
             for (int r = 0; r < frames.rows(); ++r) {
               std::copy_n(values.data() + r * values.shape(1), frames.frames(), frames.row(r));
             }
             return frames;
           }),
           "values"_a)
      .def_property_readonly("frames", &Frames::frames)
      .def_property_readonly("array", [](const py::object& self) {
        const auto& frames = self.cast<const Frames&>();
        return py::array_t<float>({frames.rows(), frames.frames()},
                                  {frames.stride() * sizeof(float), sizeof(float)}, frames.row(0),
                                  self);
      });
}

}  // namespace elocute::bindings
