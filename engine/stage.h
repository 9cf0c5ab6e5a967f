// Marks what each thread is working on, so that a profiler can sample it from another thread.
#pragma once

#include <atomic>

namespace elocute {

enum class Stage { kOutside, kFrontEnd, kPitch, kMixtures, kNetwork, kSearch, kCount };

inline thread_local constinit std::atomic<Stage> current_stage = Stage::kOutside;

// The innermost of these names the stage. It reads no clock, so it may guard a single senone.
class InStage {
 public:
  explicit InStage(Stage stage) : outer_(current_stage.load(std::memory_order_relaxed)) {
    current_stage.store(stage, std::memory_order_relaxed);
  }
  ~InStage() { current_stage.store(outer_, std::memory_order_relaxed); }
  InStage(const InStage&) = delete;

 private:
  const Stage outer_;
};

}  // namespace elocute
