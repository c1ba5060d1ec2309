"""Finds the real Kokkos, NVTX, fiat and ESMF, for the tests that build programs with them."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, SANITIZED, setting


def prefixes(variable, *usual):
    if setting("emulator") and not SANITIZED:
        raise unittest.SkipTest("the installed libraries are for another machine")
    return [Path(prefix) for prefix in (os.environ.get(variable), *usual) if prefix]


def library_folder(prefix):
    return () if prefix == Path("/usr") else (f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib")


def nvtx_flags():
    for prefix in prefixes("NVTX_ROOT", os.environ.get("CUDA_HOME"), "/usr/local/cuda", "/usr"):
        for include in (prefix / "include", *prefix.glob("targets/*/include")):
            if (include / "nvtx3/nvToolsExt.h").exists():
                return ("-idirafter", str(include))
    raise unittest.SkipTest("needs the headers of NVTX 3; name their prefix in NVTX_ROOT")


def kokkos_options():
    """The flags and the libraries. The C compiler's driver takes C++ too."""
    if not shutil.which("g++"):
        raise unittest.SkipTest("Kokkos needs a C++ compiler")
    for prefix in prefixes("KOKKOS_ROOT", "/usr"):
        for folder, name in (("", "kokkoscore"), ("trilinos", "trilinos_kokkoscore")):
            include = prefix / "include" / folder
            if not (include / "Kokkos_Core.hpp").exists():
                continue
            flags = ["-std=c++20", "-O0", "-w", "-DOMPI_SKIP_MPICXX", "-idirafter", str(include)]
            if "#define KOKKOS_ENABLE_OPENMP\n" in (include / "KokkosCore_config.h").read_text():
                flags.append("-fopenmp")
            return tuple(flags), (*library_folder(prefix), f"-l{name}", "-lstdc++", "-ldl")
    raise unittest.SkipTest("needs Kokkos; name its prefix in KOKKOS_ROOT")


def skip_for_other_mpi(file):
    """A packaged program or library has chosen its MPI, and sct run refuses any but its own."""
    libraries = subprocess.check_output(["ldd", file], text=True)
    ours = (BUILD / "src/config.h").read_text()
    for name in re.findall(r"lib(?:mpi|mpich)\.so\S*(?= =>)", libraries):
        if f'"{name}"' not in ours:
            raise unittest.SkipTest(f"{Path(file).name} is built for another MPI")


def fiat_options():
    """The flags and the libraries."""
    for prefix in prefixes("FIAT_ROOT", "/usr"):
        for header in (
            *prefix.glob("include/fiat/drhook.h"),
            *prefix.glob("include/*/fiat/drhook.h"),
        ):
            for library in (*prefix.glob("lib*/libfiat.so"), *prefix.glob("lib/*/libfiat.so")):
                skip_for_other_mpi(library)
            return ("-idirafter", str(header.parents[1])), (*library_folder(prefix), "-lfiat")
    raise unittest.SkipTest("needs ECMWF's fiat; name its prefix in FIAT_ROOT")


def esmf_options():
    """Likewise. It must be an ESMF without MPI, or for ours."""
    for prefix in prefixes("ESMF_ROOT"):
        if (prefix / "include/ESMC.h").exists():
            return ("-idirafter", str(prefix / "include")), (
                f"{prefix}/lib/libesmf_fullylinked.so",
                f"-Wl,-rpath,{prefix}/lib,--allow-shlib-undefined",
            )
    raise unittest.SkipTest("needs ESMF; name its prefix in ESMF_ROOT")
