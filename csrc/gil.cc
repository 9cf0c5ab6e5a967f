// Releases the GIL around engine calls, and takes it back now and then to see whether to stop.
#include <chrono>
#include <thread>

#include "csrc/bindings.h"
#include "engine/checkpoint.h"

namespace elocute::bindings {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kBetweenChecks = std::chrono::milliseconds(50);

py::handle should_stop;  // never released, as a daemon thread may call it while Python exits
thread_local PyThreadState* released = nullptr;
thread_local Clock::time_point next_check;

void release() {
  released = PyEval_SaveThread();
  next_check = Clock::now() + kBetweenChecks;
}

void acquire() {
  try {
    PyEval_RestoreThread(std::exchange(released, nullptr));
  } catch (...) {
    // Python is exiting and wants to unwind this thread, through destructors that need the GIL.
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void check_for_stop() {
  if (!released || Clock::now() < next_check) return;
  acquire();
  // If either throws, the GIL stays held while the engine unwinds.
  if (PyErr_CheckSignals()) throw py::error_already_set();
  if (should_stop) should_stop();
  release();
}

}  // namespace

WithoutGil::WithoutGil() { release(); }

WithoutGil::~WithoutGil() {
  if (released) acquire();
}

void bind_checkpoint(py::module_& module) {
  checkpoint_hook = check_for_stop;
  module.def(
      "poll_with", [](py::function function) { should_stop = function.release(); }, "function"_a);
}

}  // namespace elocute::bindings
