"""Who waits for whom in each call of MPI, on a scripted clock so that every number is exact."""

from harness import BUILD, PROGRAMS, SOURCE, Case, build, launcher, main, needs, setting

INTERCEPT = ("-lsct-intercept", "-lsct")
LOGGED = {"SCT_IDEAL_NETWORK": 1, "SCT_CLOCK": "monotonic", "SCT_OUT": "json"}


def scripted(source, *flags):
    # GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short, hence -w.
    script = ("-w", "-rdynamic", PROGRAMS / "mpi_script.c", *setting("mpi_cflags"))
    headers = f"-I{SOURCE}/include", f"-I{BUILD}/include"
    return build(source, *script, *headers, *flags, libs=INTERCEPT)


class Replayed(Case):
    def check(self, *command, ranks, **env):
        for old in [*self.dir.glob("expected.*"), *self.dir.glob("sct-timings.json")]:
            old.unlink()
        self.assertEqual(self.call(*command, ranks=ranks, **LOGGED, **env).stdout, "")
        profile = self.load("sct-timings.json")
        self.assertEqual(profile["replay"]["share"], 1)
        ideal = {
            (row["rank"], row["path"][-1]): row["time"] + row["spent"]["ideal_waiting"]
            for row in profile["rows"]
        }
        for rank in range(ranks):
            clock = 0
            for line in (self.dir / f"expected.{rank}").read_text().splitlines():
                timer, what, seconds, _ = line.split(" ", 3)
                clock = clock + ideal[rank, timer] if what == "expect" else 0
                self.assertAlmostEqual(clock, int(seconds), 6, f"rank {rank}: {line}")


@needs("mpi", "intercept")
class Followed(Replayed):
    def test_messages(self):
        self.check(scripted("mpi_replay_messages.c"), ranks=3)

    def test_collectives(self):
        self.check(scripted("mpi_replay_collectives.c"), ranks=3)

    @needs("fortran")
    def test_fortran(self):
        for binding in 77, 90, 8:
            with self.subTest(binding=binding):
                self.check(scripted("mpi_replay.F90", f"-DBINDING={binding}"), ranks=2)


@needs("mpi", "intercept")
class Unfollowed(Replayed):
    def test_it_costs_only_its_own_part(self):
        for what in "thread", "lock", "unseen", "truncation", "wildcard", "persistent":
            with self.subTest(what):
                self.check(scripted("mpi_replay_unfollowed.c"), what, ranks=2)

    def test_spawned_processes(self):
        if setting("mpi_name") == ["MPICH"]:
            self.skipTest("MPICH 4.0 cannot spawn over UCX")
        # Open MPI's shared memory does not reach across jobs.
        network = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
        self.check(scripted("mpi_replay_unfollowed.c"), "spawn", ranks=2, **network)


@needs("mpi", "intercept", "fortran")
class Partly(Case):
    def test_a_rank_without_the_library_is_not_disturbed(self):
        source = "mpi_all_wrapped.F90", "-DBINDING=90"
        logged = "env", "SCT_IDEAL_NETWORK=1", build(*source, libs=INTERCEPT)
        done = self.call(*launcher(1), *logged, ":", "-n", 1, build(*source, libs=()))
        self.assertEqual(done.stdout, "")


if __name__ == "__main__":
    main()
