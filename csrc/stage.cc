// Binds engine/stage.h as a sampling profiler.
#include "engine/stage.h"

#include <array>
#include <chrono>
#include <thread>

#include "csrc/bindings.h"

namespace elocute::bindings {
namespace {

constexpr auto kBetweenSamples = std::chrono::microseconds(100);
constexpr std::array kNames = {"Python", "front end", "pitch", "mixtures", "network", "search"};
static_assert(kNames.size() == static_cast<size_t>(Stage::kCount));

using Counts = std::array<long, kNames.size()>;

// While it lives, it counts the stages in which it finds the thread that made it.
class Sampler {
 public:
  explicit Sampler(Counts& counts)
      : thread_([this, &counts, watched = &current_stage] {
          while (!done_) {
            ++counts[static_cast<size_t>(watched->load(std::memory_order_relaxed))];
            std::this_thread::sleep_for(kBetweenSamples);
          }
        }) {}
  ~Sampler() {
    done_ = true;
    thread_.join();
  }

 private:
  std::atomic<bool> done_ = false;
  std::thread thread_;
};

py::dict sample_stages(const py::function& work) {
  Counts counts = {};
  {
    const Sampler sampler(counts);
    work();
  }
  py::dict named;
  for (size_t stage = 0; stage < counts.size(); ++stage) named[kNames[stage]] = counts[stage];
  return named;
}

}  // namespace

void bind_stage(py::module_& module) { module.def("sample_stages", sample_stages, "work"_a); }

}  // namespace elocute::bindings
