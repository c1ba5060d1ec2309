"""sct baseline, and the findings of MPI and OpenSHMEM programs with and without one."""

import json
import os

import harness
from harness import SCT, SOURCE, build, needs
from machine import build_job, exact, scripted

FIXTURE = SOURCE / "tests/fixtures/baseline-v1.json"
COST = 1e-3  # seconds
COLLECTIVES = ["Bcast", "Reduce", "Allreduce", "Gather", "Scatter", "Allgather", "Alltoall"]
harness.ENV["OMPI_MCA_memory"] = "^patcher"


def sizes(baseline, operation, ranks=2):
    costs = baseline["costs"]
    return [c["bytes"] for c in costs if (c["operation"], c["ranks"]) == (operation, ranks)]


def words(text):
    return " ".join(text.split())


@needs("cli", "mpi")
class Measuring(harness.Case):
    def test_two_ranks_measure_every_operation_and_size(self):
        done = self.sct("baseline", ranks=2, timeout=120)
        baseline = self.load("sct-baseline.json")
        self.assertEqual((baseline["format"], baseline["version"]), ("sct-baseline", 1))
        self.assertEqual(baseline["hosts"], [os.uname().nodename])
        self.assertIn("MPI", baseline["mpi_library"])
        self.assertEqual(sizes(baseline, "MPI_Barrier"), [0])
        for name in ["Send", "Sendrecv", "Put", "Get", "Accumulate", *COLLECTIVES]:
            self.assertEqual(sizes(baseline, f"MPI_{name}"), [8 << i for i in range(20)], name)
            self.assertIn(f"MPI_{name} ", done.stderr)
        for cost in baseline["costs"]:
            self.assertTrue(0 < cost["time"] <= cost["median"], cost)
        self.assertEqual(baseline["noisy"], "too noisy" in done.stderr)

    def test_collectives_keep_to_the_memory_limit(self):
        done = self.sct("baseline", "--memory", "0.01", "-o", "-", ranks=3)
        baseline = json.loads(done.stdout)
        self.assertEqual(max(sizes(baseline, "MPI_Alltoall", 2)), 2048)
        self.assertEqual(max(sizes(baseline, "MPI_Alltoall", 3)), 1024)
        self.assertIn("left out", done.stderr)
        if baseline["cpus"] < 3:
            self.assertIn("too noisy", done.stderr)

    def test_mistakes_are_named_before_anything_is_measured(self):
        self.assertIn("needs 2 ranks", self.sct("baseline", ranks=1, status=2).stderr)
        self.assertIn("--memory takes", self.sct("baseline", "--memory=x", status=2).stderr)
        self.assertIn("with -o", self.sct("baseline", "b.json", status=2).stderr)
        done = self.sct("baseline", "-o", "no/b.json", ranks=2, status=2)
        self.assertIn("cannot write no/b.json: No such file", done.stderr)
        self.assertNotIn("step 1", done.stderr)

    def test_the_command_links_no_mpi(self):
        self.assertNotIn("libmpi", self.call("ldd", SCT).stdout)


class Findings:
    """What holds for both models."""

    def run_program(self, *arguments, ranks=4, **env):
        """The summary of a run in scripted time."""
        command = ("run", "-o", "run.json", build_job("latecomer.c", *self.flags, libs=self.libs))
        return words(self.sct(*command, *arguments, ranks=ranks, under=scripted(), **env).stderr)

    def measure(self):
        """A real baseline of this machine, with every cost replaced by a known one."""
        self.sct("baseline", *self.options, "--memory", "0.01", "-o", "b.json", ranks=4)
        baseline = self.load("b.json")
        for cost in baseline["costs"]:
            cost["time"] = cost["median"] = COST
        (self.dir / "b.json").write_text(json.dumps(baseline))

    def report(self, *options):
        return json.loads(self.sct("report", "run.json", "--format", "json", *options).stdout)

    def test_a_late_rank_is_the_only_finding_and_a_balanced_run_has_none(self):
        self.measure()
        summary = self.run_program(2, 10, 600, SCT_BASELINE="b.json")
        self.assertIn(f"1. {self.operation} in 'solve'", summary)
        self.assertIn("ranks 0-1, 3 wait for rank 2", summary)
        self.assertEqual(self.load("run.json")["findings_method"], "baseline")
        delay = 3 * 2 * 0.6  # three ranks wait in each of two steps
        for method, options, excess in [
            ("baseline", ["--baseline", "b.json"], delay - 4 * 2 * COST),
            ("ranks", [], delay),
        ]:
            report = exact(self.report(*options))
            (finding,) = report["findings"]
            self.assertEqual(report["findings_method"], method)
            self.assertEqual((finding["path"][-1], finding["operation"]), ("solve", self.operation))
            self.assertEqual((finding["cause"], finding["awaited_ranks"]), ("waiting", [2]))
            self.assertEqual(finding["excess"], exact(excess))
            self.assertNotIn("another", " ".join(report["findings_warnings"]))
        efficiency = self.timer(report, "(program)")["efficiency"]
        self.assertEqual(efficiency["inputs"]["cpus"], 4)
        self.assertEqual(efficiency["load_balance"], exact(0.32 / 1.22))

        self.assertNotIn("Findings", self.run_program(3, 250, 0))
        self.assertEqual(self.report()["findings"], [])
        self.assertEqual(self.report("--baseline", "b.json")["findings"], [])


@needs("cli", "mpi", "intercept")
class MpiFindings(Findings, harness.Case):
    flags, libs, options, operation = (), ("-lsct",), (), "MPI_Allreduce"

    def test_many_small_messages(self):
        self.run_program(1, 0, 0, 1000, ranks=2, MACHINE_LATENCY=50e-6)
        report = self.report("--baseline", FIXTURE)
        self.assertEqual(report["findings_method"], "baseline")
        (finding,) = report["findings"]
        self.assertEqual(finding["cause"], "small messages")
        self.assertIn("loses 100 ms", finding["text"])
        self.assertIn("2,000 of 8 B", finding["text"])

    def test_a_stored_baseline_serves_a_reduced_profile(self):
        self.run_program(1, 0, 300, SCT_PROC_CHOICE="SCT_REDUCE_ALL")
        text = FIXTURE.read_text().replace("Open MPI", "Older MPI").replace("AMD EPYC", "Z80")
        (self.dir / "b.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
        summary = words(self.sct("report", "run.json", "--baseline", "b.json").stdout)
        self.assertIn("wait for rank 2", summary)
        self.assertIn("another machine", summary)
        self.assertIn("another MPI library", summary)
        self.assertIn("MPI_Allreduce on 4 ranks is outside the sizes", summary)
        self.assertEqual(self.report("--baseline", FIXTURE)["findings_method"], "baseline")

    def test_a_bad_baseline_stops_a_report_but_not_a_run(self):
        (self.dir / "b.json").write_text('{"format": "sct-baseline", "version": 9}')
        summary = self.run_program(1, 0, 0, ranks=2, SCT_BASELINE="b.json")
        self.assertIn("b.json: the baseline has version 9", summary)
        self.assertEqual(self.load("run.json")["findings_method"], "ranks")
        done = self.sct("report", "run.json", "--baseline", "b.json", status=2)
        self.assertIn("b.json: the baseline has version 9", done.stderr)


@needs("cli", "mpi", "intercept", "shmem")
class ShmemFindings(Findings, harness.Case):
    flags, libs, options = ("-DSHMEM",), ("-lsct", "-loshmem"), ("--shmem",)
    operation = "shmem_double_sum_to_all"

    def test_a_program_that_links_the_wrappers_needs_no_liboshmem_of_its_own(self):
        source = self.dir / "barrier.c"
        source.write_text(
            "#include <shmem.h>\nint main(void) { shmem_init(); shmem_barrier_all(); }"
        )
        program = build(source, libs=("-lsct-intercept", "-lsct"))
        self.assertNotIn("liboshmem", self.call("ldd", program).stdout)
        # Without it, shmem_init crashes only now and then.
        self.assertIn("_end", self.call("nm", "-D", "--defined-only", program).stdout.split())
        self.assertIn("shmem_barrier_all", self.sct("run", program, ranks=2).stderr)


@needs("cli", "mpi", "intercept", "shmem")
class ShmemWrappers(harness.Case):
    def tour(self, ending, **options):
        program = build("shmem_tour.c", libs=("-loshmem",))
        return self.sct("run", "-o", "run.json", program, ending, ranks=2, timeout=30, **options)

    def test_calls_are_counted_once_however_the_program_ends(self):
        expected = {
            "shmem_long_put": (2, 32),
            "shmem_iput64": (2, 32),
            "shmem_longdouble_g": (2, 32),
            "shmem_getmem_nbi": (2, 32),
            "shmem_ctx_long_atomic_fetch": (2, 16),
            "shmem_long_wait_until": (2, 0),
            "shmem_set_lock": (2, 0),
            "shmem_barrier_all": (2, 0),
            "shmem_sync_all": (4, 0),
            "shmem_broadcast32": (2, 8),
            "shmem_int_sum_to_all": (2, 16),
        }
        for ending in ["finalize", "return"]:
            self.tour(ending)
            operations = self.timer(self.load("run.json"), "(program)")["operations"]
            found = {each["name"]: (each["calls"], each["bytes"]) for each in operations}
            self.assertEqual({name: found.get(name) for name in expected}, expected)
            self.assertEqual(len(found), 24, sorted(found))
            (self.dir / "run.json").unlink()

    def test_a_pe_that_fails_does_not_hang_the_job(self):
        self.tour("fail", status=3)
        self.tour("global_exit", status=3)


if __name__ == "__main__":
    harness.main()
