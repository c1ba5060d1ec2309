from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Sct(AutotoolsPackage):
    """Region timers and POP efficiencies for C and Fortran programs with MPI and OpenMP.
    An independent implementation of the interface of DKRZ's SCT."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("mpi", default=True, description="Report across MPI ranks")
    variant("fortran", default=True, description="Build the Fortran module")
    variant("papi", default=True, description="Read event counters")
    variant("hdf5", default=True, description="Write and read HDF5 files")
    variant("elfutils", default=True, description="Name functions and source lines")
    variant("cuda", default=False, description="Measure the time of NVIDIA GPUs")
    variant("cli", default=True, description="Build the sct command")
    variant("shared", default=True, description="Build shared libraries and libsct-intercept")

    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    for tool in ("autoconf", "autoconf-archive", "automake", "libtool", "m4", "pkgconfig"):
        depends_on(tool, type="build")
    depends_on("mpi@3:", when="+mpi")
    depends_on("papi", when="+papi")
    depends_on("hdf5@1.10.2:", when="+hdf5")
    depends_on("elfutils", when="+elfutils")
    depends_on("cuda@11.6:", when="+cuda")
    depends_on("jansson@2.10:", when="+cli")
    depends_on("check", type="test")
    depends_on("python@3.9:", type="test")

    conflicts("~shared", when="+cuda", msg="the CUDA driver loads a shared library")
    conflicts("^hdf5+mpi", when="+hdf5~mpi", msg="a parallel HDF5 needs +mpi")

    # In quotes, since Spack runs on Python 3.6, which cannot evaluate list[str].
    def configure_args(self) -> "list[str]":
        spec = self.spec
        args = []
        for part in ("mpi", "fortran", "hdf5", "elfutils", "cli", "shared"):
            args += self.enable_or_disable(part)
        if spec.satisfies("+mpi"):
            args.append(f"MPICC={spec['mpi'].mpicc}")
        if spec.satisfies("+mpi+fortran"):
            args.append(f"MPIFC={spec['mpi'].mpifc}")
        if spec.satisfies("+hdf5"):
            args.append(f"--with-libhdf5-prefix={spec['hdf5'].prefix}")
        if spec.satisfies("+cuda"):
            args.append(f"--with-cuda={spec['cuda'].prefix}")
        else:
            args.append("--without-cuda")
        # Not --enable-papi, with which every program would record events unasked.
        if spec.satisfies("+papi"):
            args.append(f"--with-libpapi-prefix={spec['papi'].prefix}")
        else:
            args.append("--disable-papi")
        return args
