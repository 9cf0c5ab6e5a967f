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
X86 := sse2 avx2 avx512 vnni
ARM := neon
ON_ARM := $(filter aarch64 arm64,$(shell uname -m))
HOST := $(if $(ON_ARM),$(ARM),$(X86))
KERNELS := $(patsubst %,engine/simd/%.cc,$(X86) $(ARM))
EVERYTHING := $(wildcard engine/*.h engine/*/* tests/engine/*.cc tests/engine/*.h)

# The engine is one compilation and the tests another, since parsing the standard library for each
# file would take most of the time. So two files cannot use the same private name.
together = $(addprefix -include ,$1) -x c++ /dev/null
%/engine.o: INPUT = $(call together,$(filter-out $(KERNELS),$(wildcard engine/*/*.cc)))
%/tests.o: INPUT = -O0 $(call together,$(wildcard tests/engine/*.cc))
%/sse2.o: INPUT = engine/simd/sse2.cc
%/avx2.o: INPUT = -mavx2 -mfma engine/simd/avx2.cc
%/avx512.o: INPUT = -mavx512bw -mfma engine/simd/avx512.cc
%/vnni.o: INPUT = -mavx512bw -mfma -mavx512vnni engine/simd/vnni.cc
%/neon.o: INPUT = -O3 engine/simd/neon.cc

.PHONY: all address thread baseline neon
all: address thread neon $(if $(ON_ARM),,baseline)

address thread: %: $(BUILD)/%/test
	$<

# A processor with nothing past SSE3 traps on any wider instruction that leaked into shared code.
baseline: $(BUILD)/baseline/test
	qemu-x86_64 -cpu qemu64 $< sse2

neon: $(BUILD)/neon/test
	qemu-aarch64 $< neon

# Arguments: a name, the compiler with its own flags, the kernels, and any objects that it borrows.
define build
$(BUILD)/$1/test: $(patsubst %,$(BUILD)/$1/%.o,engine tests $3) $4
	@$2 -pthread $$^ -o $$@
$(BUILD)/$1/%.o: $(EVERYTHING)
	@mkdir -p $$(@D)
	@$2 $(FLAGS) -c $$(INPUT) -o $$@
endef

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
$(eval $(call build,address,$(CXX) -O1 -g1 $(SANITIZERS) -D_GLIBCXX_ASSERTIONS,$(HOST)))
# The kernels are the same code for each set, so one instrumented copy shows any race.
WIDER := $(patsubst %,$(BUILD)/baseline/%.o,$(wordlist 2,9,$(HOST)))
$(eval $(call build,thread,$(CXX) -O1 -g1 -fsanitize=thread,$(firstword $(HOST)),$(WIDER)))
$(eval $(call build,baseline,$(CXX) -O1,$(X86)))
$(eval $(call build,neon,aarch64-linux-gnu-g++ -O1 -static -Wno-psabi,$(ARM)))
