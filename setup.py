"""Build the C++ engine with its bindings, and the Cython modules."""

import os
import platform
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import numpy
from Cython.Build import cythonize
from pybind11.setup_helpers import ParallelCompile, Pybind11Extension, build_ext
from setuptools import Extension, setup

TARGET = sysconfig.get_platform().replace("universal2", platform.machine())
# pythran carries the headers of xsimd and pocketfft.
HEADERS = str(Path(find_spec("pythran").origin).parent)

# The kernels are compiled once per instruction set, and the engine picks one at run time.
if TARGET.startswith("win"):
    # /GL- keeps the linker from inlining one instruction set's code into another's.
    FLAGS = ["/O2", "/GL-", "/utf-8", "/DNOMINMAX", "/wd4068", f"/I{HEADERS}"]
    X86 = {"sse2": [], "avx2": ["/arch:AVX2"], "avx512": ["/arch:AVX512"]}
    X86["vnni"] = X86["avx512"]
else:
    FLAGS = [
        "-O3",
        "-fno-math-errno",
        "-fno-trapping-math",
        "-Wall",
        "-Wextra",
        "-isystem",
        HEADERS,
    ]
    X86 = {"sse2": [], "avx2": ["-mavx2", "-mfma"], "avx512": ["-mavx512bw", "-mfma"]}
    X86["vnni"] = [*X86["avx512"], "-mavx512vnni"]
ARM = {"neon": []}
# The bindings do no arithmetic, and take far longer to compile when fully optimised.
BINDINGS = [] if TARGET.startswith("win") else ["-O1"]
KERNELS = ARM if TARGET.endswith(("aarch64", "arm64")) else X86
JOBS = int(os.environ.get("ELOCUTE_BUILD_JOBS") or 0) or min(os.cpu_count() or 1, 8)


def files(*patterns: str) -> list[str]:
    return sorted(path.as_posix() for pattern in patterns for path in Path().glob(pattern))


class BuildWithKernels(build_ext):
    """Give the bindings and each kernel file their own flags.

    The kernels are linked last, so that the baseline's copy of any inline function is the one kept.
    """

    def build_extension(self, ext: Extension) -> None:
        if ext is engine:
            # Parsing pybind11 takes most of a binding file's time, so they are compiled as one.
            bindings = Path(self.build_temp, "bindings.cc")
            bindings.parent.mkdir(parents=True, exist_ok=True)
            bindings.write_text("".join(f'#include "{name}"\n' for name in files("csrc/*.cc")))
            units = {str(bindings): BINDINGS}
            units |= {f"engine/simd/{name}.cc": flags for name, flags in KERNELS.items()}

            def build(source: str) -> str:
                return self.compiler.compile(
                    [source],
                    output_dir=self.build_temp,
                    include_dirs=ext.include_dirs,
                    extra_postargs=ext.extra_compile_args + units[source],
                )[0]

            with ThreadPoolExecutor(JOBS) as pool:
                ext.extra_objects = list(pool.map(build, units))
        super().build_extension(ext)


engine = Pybind11Extension(
    "elocute._engine",
    [name for name in files("engine/**/*.cc") if Path(name).stem not in X86 | ARM],
    depends=files("csrc/*", "engine/**/*.h", "engine/simd/*.cc"),
    include_dirs=["."],
    extra_compile_args=FLAGS,
    cxx_std=20,
)
loops = Extension(
    "*",
    ["python/**/*.pyx"],
    include_dirs=[numpy.get_include()],
    # Python's own -g would slow the build, and fill most of the wheel with debugging symbols.
    extra_compile_args=[] if TARGET.startswith("win") else ["-g0"],
)
hot_loops = cythonize([loops], build_dir="build/cython")

ParallelCompile(default=JOBS).install()
setup(ext_modules=[engine, *hot_loops], cmdclass={"build_ext": BuildWithKernels})
