"""Builds programs for a GPU: for the stand-in of programs/gpu, and for a real one."""

import functools
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from annotated import prefixes
from harness import BUILD, LIBDIR, PROGRAMS, SOURCE, build, setting

NO_DEVICE = 77
_folder = tempfile.TemporaryDirectory(prefix="sct-cuda-")


def toolkits():
    return prefixes("CUDA_HOME", os.environ.get("CUDA_PATH"), "/usr/local/cuda", "/usr")


def include_folders():
    for prefix in toolkits():
        folders = (prefix / "include", prefix / "extras/CUPTI/include")
        folders += tuple(prefix.glob("targets/*/include"))
        if any((folder / "cupti.h").exists() for folder in folders):
            return folders
    raise unittest.SkipTest("needs the headers of CUPTI; name the toolkit in CUDA_HOME")


def header_flags():
    return tuple(f"-idirafter{folder}" for folder in include_folders())


def cupti_options():
    """With which nvcc builds a program that calls the real CUPTI itself."""
    options = [f"-I{folder}" for folder in include_folders()]
    for folder in include_folders():
        for library in folder.parent.glob("lib*/**/libcupti.so"):
            options += [f"-L{library.parent}", f"-Xlinker=-rpath,{library.parent}"]
    return (*options, "-lcupti")


@functools.cache
def stand_in():
    """The options that link a program with it. Its libraries have the real ones' names, and are
    loaded first, so that the backend finds them even where there is a GPU."""
    libs = (f"-Wl,--disable-new-dtags,-rpath,{_folder.name}", "-Wl,--no-as-needed")
    for source, name in (("cupti.c", "libcupti.so.13"), ("driver.c", "libcuda.so.1")):
        flags = ("-O2", "-shared", "-fPIC", f"-Wl,-soname,{name}", *header_flags())
        library = build(f"gpu/{source}", *flags, libs=(*libs, "-ldl", "-Wl,--as-needed"))
        libs += (shutil.copy(library, f"{_folder.name}/{name}"),)
    return (*libs, "-Wl,--as-needed")


@functools.cache
def build_cuda(source, *options):
    folders = [os.environ["PATH"], *(str(prefix / "bin") for prefix in toolkits())]
    nvcc = shutil.which("nvcc", path=os.pathsep.join(folders))
    if not nvcc:
        raise unittest.SkipTest("needs nvcc")
    program = Path(_folder.name) / Path(source).stem
    includes = [f"-I{path}" for path in (SOURCE / "include", BUILD / "include", PROGRAMS / "gpu")]
    includes += [flag for flag in setting("mpi_cflags") if flag.startswith(("-I", "-D"))]
    link = [f"-L{LIBDIR}", f"-Xlinker=-rpath,{LIBDIR}", "-lsct"]
    link += [flag for flag in setting("mpi_libs") if flag.startswith(("-L", "-l"))]
    command = [nvcc, "-O2", "-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX", *includes]
    subprocess.run([*command, PROGRAMS / source, "-o", program, *link, *options], check=True)
    return program
