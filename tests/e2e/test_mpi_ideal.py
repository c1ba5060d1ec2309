"""The ideal network's clock, scripted so that every number is exact."""

from harness import PROGRAMS, SOURCE, Case, build, launcher, main, needs, setting

INTERCEPT = ("-lsct-intercept", "-lsct")


def scripted(source, *flags):
    # GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short, hence -w.
    script = ("-w", f"-I{SOURCE}/src", PROGRAMS / "mpi_script.c", *setting("mpi_cflags"))
    return build(source, *script, *flags, libs=INTERCEPT)


@needs("mpi", "intercept")
class Followed(Case):
    def check(self, program, ranks):
        done = self.call(program, ranks=ranks, SCT_IDEAL_NETWORK=1)
        self.assertEqual(done.stdout.splitlines(), ["ok"] * ranks)

    def test_messages(self):
        self.check(scripted("mpi_ideal_messages.c"), 3)

    def test_collectives(self):
        self.check(scripted("mpi_ideal_collectives.c"), 3)

    @needs("fortran")
    def test_fortran(self):
        for binding in 77, 90, 8:
            with self.subTest(binding=binding):
                self.check(scripted("mpi_ideal.F90", f"-DBINDING={binding}"), 2)


@needs("mpi", "intercept")
class Lost(Case):
    """Rank 0 does what cannot be followed. Rank 1 does not know, and must not wait in vain."""

    def outcomes(self, what, **env):
        done = self.call(scripted("mpi_ideal_lost.c"), what, ranks=2, SCT_IDEAL_NETWORK=1, **env)
        return sorted(done.stdout.splitlines())

    def test_says_why_and_goes_on(self):
        reasons = {
            "thread": "only the thread that called MPI_Init",
            "lock": "MPI_Win_lock",
            "unseen": "PMPI_",
            "truncation": "returns an error",
            "wildcard": "wildcard receive that is freed",
        }
        for what, reason in reasons.items():
            with self.subTest(what):
                lost, other = self.outcomes(what)
                self.assertRegex(lost, f"^lost: .*{reason}")
                self.assertEqual(other, "ok")

    def test_communicators_are_freed_under_the_collectives_of_a_lost_clock(self):
        for what, ranks in ("short-lived", 3), ("freed-early", 2):
            with self.subTest(what):
                done = self.call(
                    scripted("mpi_ideal_lost.c"), what, ranks=ranks, SCT_IDEAL_NETWORK=1
                )
                self.assertEqual(len(done.stdout.splitlines()), ranks, done.stdout)
                self.assertIn("lost: the ideal network cannot follow MPI_Win_lock", done.stdout)

    def test_spawned_processes(self):
        if setting("mpi_name") == ["MPICH"]:
            self.skipTest("MPICH 4.0 cannot spawn over UCX")
        # Open MPI's shared memory does not reach across jobs.
        outcomes = self.outcomes("spawn", OMPI_MCA_btl="self,tcp", OMPI_MCA_btl_tcp_if_include="lo")
        self.assertEqual(["outside MPI_COMM_WORLD" in line for line in outcomes], [True] * 4)

    def test_persistent_collective(self):
        outcomes = self.outcomes("persistent")
        self.assertEqual(["persistent collectives" in line for line in outcomes], [True, True])


@needs("mpi", "intercept")
class Agreement(Case):
    def pair(self, first, second):
        done = self.call(*launcher(1), *first, ":", "-n", 1, *second)
        return sorted(done.stdout.splitlines())

    def test_a_rank_that_does_not_want_it_sees_no_message(self):
        program = scripted("mpi_ideal_lost.c"), "any-tag"
        lost, other = self.pair(("env", "SCT_IDEAL_NETWORK=1", *program), program)
        self.assertRegex(lost, "^lost: SCT_IDEAL_NETWORK=1 did not reach every rank")
        self.assertEqual(other, "off")

    @needs("fortran")
    def test_a_rank_without_the_library(self):
        source = "mpi_all_wrapped.F90", "-DBINDING=90"
        self.assertEqual(self.pair([build(*source, libs=INTERCEPT)], [build(*source, libs=())]), [])


if __name__ == "__main__":
    main()
