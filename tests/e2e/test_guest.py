"""Unusual but correct programs do the same with libsct as without it."""

import shutil
import unittest

from annotated import esmf_options, fiat_options, kokkos_options, nvtx_flags
from gpu_programs import stand_in
from guest import GuestCase
from harness import LIBDIR, build, have, main, needs, setting


class Guest(GuestCase):
    def test_floating_point_state(self):
        self.compare("traps.c")
        self.compare("traps.c", "trap", openmp=have("openmp"))

    @needs("mpi", "openmp")
    def test_floating_point_state_of_a_hybrid_program(self):
        self.compare("traps.c", "trap", openmp=True, ranks=2)

    @needs("fortran")
    def test_fortran(self):
        self.compare("traps.F90")
        self.compare("traps.F90", flags=self.fortran_traps(), openmp=have("openmp"))

    @needs("fortran", "mpi", "openmp")
    def test_hybrid_fortran(self):
        self.compare("traps.F90", flags=self.fortran_traps(), openmp=True, ranks=2)

    def fortran_traps(self):
        if "GNU Fortran" not in self.call(*setting("fc"), "--version").stdout:
            self.skipTest("the flag for traps is gfortran's")
        return ("-ffpe-trap=invalid,zero,overflow",)

    def test_children(self):
        self.compare("children.c")

    @unittest.skipIf(setting("emulator"), "the emulator cannot start threads in a forked child")
    def test_a_fork_beside_the_first_call(self):
        self.compare("first_call.c")

    def test_files(self):
        self.compare("files.c")

    def test_signals(self):
        self.compare("signals.c")

    def test_taking_over_all_signals(self):
        self.compare("all_signals.c", "stay")
        self.compare("all_signals.c", "exec")

    def test_early_exits(self):
        statuses = {"exit": 9, "_exit": 3, "quick_exit": 4, "handler": 15, "thread": 8, "exec": 7}
        statuses |= {"closed": 9, "abort": -6, "fault": -11, "killed": -15}
        for way, status in statuses.items():
            self.compare("exits.c", way, status=status)

    @unittest.skipIf(setting("emulator"), "the emulator fails an assertion once main has ended")
    def test_the_main_thread_ends_first(self):
        self.compare("exits.c", "pthread_exit")

    @needs("hdf5")
    def test_its_own_hdf5(self):
        self.compare("own_hdf5.c", flags=setting("hdf5_cflags"), libs=setting("hdf5_libs"))

    @needs("papi")
    def test_its_own_papi(self):
        self.compare("own_papi.c", flags=setting("papi_cflags"), libs=setting("papi_libs"))

    @needs("mpi")
    def test_its_own_mpi_layer_and_callbacks(self):
        self.compare("own_mpi_layer.c", ranks=2)

    def test_nvtx(self):
        self.compare("nvtx.c", flags=nvtx_flags(), libs=("-ldl",))

    @needs("cuda")
    def test_a_gpu(self):
        self.compare("gpu.c", libs=stand_in())

    @unittest.skipUnless(shutil.which("g++"), "there is no C++ compiler")
    @unittest.skipIf(setting("emulator"), "the emulated machine has no C++ runtime")
    def test_exceptions_jumps_fibres_and_libraries_that_come_and_go(self):
        plugin = build("sampled_plugin.c", "-shared", "-fPIC", libs=())
        self.compare("stacks.cpp", plugin, flags=("-DOMPI_SKIP_MPICXX",), libs=("-lstdc++",))

    def test_dr_hook(self):
        flags, libs = fiat_options()
        self.compare("marks.c", flags=flags, libs=libs)

    @needs("mpi")  # for its headers
    def test_esmf(self):
        if not (LIBDIR / "libsct.so").exists():
            self.skipTest("libsct.a links the system's HDF5, and this ESMF brings another")
        flags, libs = esmf_options()
        self.compare("marks.c", flags=(*flags, "-DESMF"), libs=libs)

    def test_kokkos(self):
        flags, libs = kokkos_options()
        self.compare("kokkos.cpp", flags=flags, libs=libs)


main()
