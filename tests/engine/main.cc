// Runs the whole engine without Python, for sanitizers and emulators, on each instruction set.
// The argument, if any, names the widest set that the processor is meant to have.
#include "tests/engine/native.h"

int main(int count, char** arguments) {
  using namespace elocute;
  using namespace elocute::testing;
  std::setbuf(stdout, nullptr);  // a failure exits at once, after the name of its kernels
  check(count < 2 || kernels().name == std::string(arguments[1]));
  for (const std::string& name : instruction_sets()) {
    std::printf("%s: ", name.c_str());
    use_instruction_set(name);
    test_kernels(kernels());
    test_front_end();
    test_prosody();
    test_acoustics();
    test_search();
    test_decoder();
    test_training();
    test_threads();
    std::puts("passed");
  }
  std::printf("%s: ", kWide.name);
  test_kernels(kWide);
  std::puts("passed");
}
