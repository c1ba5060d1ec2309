"""Every binding counts each call once, with its bytes and its communicator's size."""

from harness import Case, build, main, needs

INTERCEPT = ("-Wl,--as-needed", "-lsct-intercept", "-lsct")
BINDINGS = 77, 90, 8

# Calls and bytes, summed over both ranks.
C_CALLS = {
    "messages": {
        "MPI_Send": (1, 12),
        "MPI_Recv": (1, 12),
        "MPI_Ssend": (2, 0),
        "MPI_Sendrecv": (2, 16),
        "MPI_Send_init": (1, 0),
        "MPI_Recv_init": (1, 0),
        "MPI_Start": (6, 120),
        "MPI_Wait": (6, 0),
        "MPI_Request_free": (2, 0),
    },
    "collectives": {
        "MPI_Allreduce": (2, 16),
        "MPI_Allgather": (2, 24),
        "MPI_Gather": (2, 16),
        "MPI_Scatterv": (2, 8 + 12),
        "MPI_Alltoallw": (2, 32),
        "MPI_Intercomm_create": (2, 0),
        "MPI_Scatter": (2, 32),
        "MPI_Comm_free": (2, 0),
    },
    "reused_handles": {"MPI_Comm_split": (8, 0), "MPI_Bcast": (8, 120), "MPI_Comm_free": (8, 0)},
    "windows_and_files": {
        "MPI_Win_allocate": (2, 0),
        "MPI_Win_fence": (4, 0),
        "MPI_Put": (2, 16),
        "MPI_Fetch_and_op": (2, 8),
        "MPI_Win_free": (2, 0),
        "MPI_File_open": (2, 0),
        "MPI_File_write_at_all": (2, 48),
        "MPI_File_close": (2, 0),
    },
    "errors": {"MPI_Send": (6, 0), "MPI_Bcast": (2, 0)},
    "threads": {"MPI_Sendrecv": (1200, 2 * 200 * (4 + 8 + 12))},
}
FORTRAN_CALLS = {
    "MPI_Barrier": (2, 0),
    "MPI_Send": (1, 12),
    "MPI_Recv": (1, 12),
    "MPI_Irecv": (2, 40),
    "MPI_Isend": (2, 40),
    "MPI_Wait": (2, 0),
    "MPI_Waitall": (2, 0),
    "MPI_Allreduce": (2, 16),
    "MPI_Allgatherv": (2, 16),
    "MPI_File_open": (2, 0),
    "MPI_File_set_view": (2, 0),
    "MPI_File_write_at_all": (2, 48),
    "MPI_File_close": (2, 0),
    "MPI_Bcast": (2, 0),
}


def totals(timer):
    return {each["name"]: (each["calls"], each["bytes"]) for each in timer["operations"]}


def bins(timer, name):
    (operation,) = (each for each in timer["operations"] if each["name"] == name)
    return sorted((each["size"], each["peers"], each["calls"]) for each in operation["bins"])


@needs("mpi", "intercept")
class Wrappers(Case):
    def check_c(self, **env):
        self.call(build("mpi_calls.c", libs=INTERCEPT), ranks=2, SCT_OUT="json", **env)
        profile = self.load()
        self.assertEqual({name: totals(self.timer(profile, name)) for name in C_CALLS}, C_CALLS)
        self.assertEqual(
            bins(self.timer(profile, "reused_handles"), "MPI_Bcast"),
            [(4, 1, 2), (8, 2, 2), (16, 1, 2), (32, 2, 2)],
        )
        self.assertEqual(bins(self.timer(profile, "windows_and_files"), "MPI_Put"), [(8, 2, 2)])
        return profile

    def test_c(self):
        self.check_c()

    def test_c_is_the_same_with_a_log(self):
        self.check_c(SCT_IDEAL_NETWORK=1)

    def test_c_with_measuring_off(self):
        self.call(build("mpi_calls.c", libs=INTERCEPT), ranks=2, SCT_ENABLE=0)
        self.assertEqual((self.dir / "data").stat().st_size, 48)

    def test_errors_errno_and_floating_point_are_as_without_the_wrappers(self):
        alone = self.call(build("mpi_unharmed.c", libs=()), ranks=2).stdout
        self.assertEqual(alone, "unharmed\n" * 2)
        for ideal in 0, 1:
            with self.subTest(ideal=ideal):
                program = build("mpi_unharmed.c", libs=INTERCEPT)
                self.assertEqual(self.call(program, ranks=2, SCT_IDEAL_NETWORK=ideal).stdout, alone)

    def check_fortran(self, timer):
        self.assertEqual(totals(timer), FORTRAN_CALLS)
        self.assertEqual(bins(timer, "MPI_Allreduce"), [(8, 2, 2)])
        written = self.dir / "a name with a hidden length"
        self.assertEqual(written.stat().st_size, 48)
        written.unlink()

    @needs("fortran")
    def test_fortran_linked(self):
        for binding in BINDINGS:
            with self.subTest(binding=binding):
                flags = f"-DBINDING={binding}", "-DWITH_TIMER"
                self.call(build("mpi_calls.F90", *flags, libs=INTERCEPT), ranks=2, SCT_OUT="json")
                self.check_fortran(self.timer(self.load(), "calls"))

    @needs("fortran", "cli")
    def test_fortran_under_sct_run(self):
        for binding in BINDINGS:
            with self.subTest(binding=binding):
                program = build("mpi_calls.F90", f"-DBINDING={binding}", libs=())
                self.sct("run", "-o", "run.json", "--", program, ranks=2)
                self.check_fortran(self.timer(self.load("run.json"), "(program)"))

    @needs("fortran")
    def test_fortran_that_calls_only_wrapped_functions(self):
        for binding in BINDINGS:
            with self.subTest(binding=binding):
                program = build("mpi_all_wrapped.F90", f"-DBINDING={binding}", libs=INTERCEPT)
                self.assertIn(b"libsct-intercept", program.read_bytes())
                self.call(program, ranks=2)


if __name__ == "__main__":
    main()
