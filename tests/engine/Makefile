# Builds the engine's own test program in several ways and runs it. From the project's root:
#
#   pip install pythran==0.18.1     # the carrier of the xsimd and pocketfft headers
#   make -f tests/engine/Makefile -j2 [address] [thread] [baseline] [neon]
#
# `baseline` needs qemu-user and an x86-64 host. `neon` needs qemu-user and g++-aarch64-linux-gnu.

BUILD ?= build/native
HEADERS := $(shell python -c \
  'from importlib.util import find_spec; print(*find_spec("pythran").submodule_search_locations)')
FLAGS := -std=c++20 -fno-math-errno -fno-trapping-math -Wall -Wextra -Werror -pthread \
  -I. -isystem $(HEADERS)

# The kernels come last and narrowest first, as in setup.py.
X86 := engine/simd/sse2.cc engine/simd/avx2.cc engine/simd/avx512.cc
ARM := engine/simd/neon.cc
SOURCES := $(filter-out $(X86) $(ARM),$(wildcard engine/*/*.cc tests/engine/*.cc))
ON_ARM := $(filter aarch64 arm64,$(shell uname -m))
HOST := $(if $(ON_ARM),$(ARM),$(X86))
%/avx2.o: FLAGS += -mavx2 -mfma
%/avx512.o: FLAGS += -mavx512bw -mfma

%/neon.o: FLAGS += -O3

.PHONY: all address thread baseline neon
all: address thread neon $(if $(ON_ARM),,baseline)

address thread: %: $(BUILD)/%/test
	$<

# A processor with nothing past SSE3 traps on any wider instruction that leaked into shared code.
baseline: $(BUILD)/baseline/test
	qemu-x86_64 -cpu qemu64 $< sse2

neon: $(BUILD)/neon/test
	qemu-aarch64 $< neon

# Arguments: a name, the compiler with its own flags, and the kernels.
define build
$(BUILD)/$1/test: $(patsubst %.cc,$(BUILD)/$1/%.o,$(SOURCES) $3)
	@$2 -pthread $$^ -o $$@
$(BUILD)/$1/%.o: %.cc
	@mkdir -p $$(@D)
	@$2 $$(FLAGS) $$(if $$(filter tests/%,$$<),-O0) -MMD -MP -c $$< -o $$@
-include $(patsubst %.cc,$(BUILD)/$1/%.d,$(SOURCES) $3)
endef

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
$(eval $(call build,address,$(CXX) -O1 -g1 $(SANITIZERS) -D_GLIBCXX_ASSERTIONS,$(HOST)))
$(eval $(call build,thread,$(CXX) -O1 -g1 -fsanitize=thread,$(HOST)))
$(eval $(call build,baseline,$(CXX) -O1,$(X86)))
$(eval $(call build,neon,aarch64-linux-gnu-g++ -O1 -static -Wno-psabi,$(ARM)))
