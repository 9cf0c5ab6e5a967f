// What the binding files share: array conversions, and letting go of the GIL.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>

#include "engine/frames.h"

#include "engine/stage.h"

namespace elocute::bindings {

namespace py = pybind11;
using namespace pybind11::literals;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> view(const Array<T>& array) {
  return {array.data(), static_cast<size_t>(array.size())};
}

template <class T>
std::vector<T> copy(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

template <class T>
Array<T> to_array(const std::vector<T>& values) {
  return Array<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

// Other Python threads run while one of these lives. Unlike pybind11's guard, it lets the engine's
// checkpoints look for signals, and it does not abort when a daemon thread outlives the
// interpreter.
class WithoutGil {
 public:
  WithoutGil();
  ~WithoutGil();
  WithoutGil(const WithoutGil&) = delete;

 private:
  const InStage stage_{Stage::kSearch};  // with its graphs: all that names no stage of its own
};

template <class Work>
auto without_gil(Work work) {
  const WithoutGil released;
  return work();
}

void bind_checkpoint(py::module_& module);
void bind_frames(py::module_& module);
void bind_simd(py::module_& module);
void bind_stage(py::module_& module);
void bind_acoustic(py::module_& module);
void bind_frontend(py::module_& module);
void bind_graph(py::module_& module);
void bind_search(py::module_& module);
void bind_prosody(py::module_& module);
void bind_scoring(py::module_& module);
void bind_train(py::module_& module);

}  // namespace elocute::bindings
