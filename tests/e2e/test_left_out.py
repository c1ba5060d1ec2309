"""A pause and a reset leave out every figure of their part of the run, in scripted time."""

from harness import Case, main, needs
from machine import build_job, exact, scripted


@needs("cli", "intercept", "mpi", "openmp")
class LeftOut(Case):
    def measure(self, *case):
        program = build_job("left_out.c", openmp=True)
        done = self.sct("run", "-o", "run.json", program, *case, ranks=1, under=scripted())
        self.summary = " ".join(done.stderr.split())
        return exact(self.load("run.json"))

    def expect_only_the_work(self, profile):
        self.assertEqual(
            [(t["path"][-1], t["time"]["max"], t["self"]) for t in profile["timers"]],
            [("(program)", 0.1, 0), ("all", 0.1, 0.1)],
        )
        for timer in profile["timers"]:
            gained = {name for name, amount in timer.get("metrics", {}).items() if amount}
            self.assertEqual(gained - {"memory_growth"}, set(), timer["path"])
            self.assertFalse(timer.get("operations") or timer.get("regions"), timer["path"])
        self.assertEqual(profile["run"]["cpu_time"]["sum"], 0.1)
        self.assertFalse(profile.get("progress"))
        self.assertNotIn("File I/O", self.summary)

    def test_a_pause(self):
        profile = self.measure("pause")
        self.expect_only_the_work(profile)
        self.assertEqual(profile["diagnosis"], [])

    def test_a_reset(self):
        profile = self.measure("reset")
        self.expect_only_the_work(profile)
        self.assertEqual(profile["diagnosis"], [])
        self.assertIn("since a reset", self.summary)

    def test_a_write_counts_up_to_the_pause(self):
        profile = self.measure("pause_in_a_write")
        self.assertEqual(self.timer(profile, "(program)")["metrics"]["io_time"], 0.1)
        self.assertEqual(self.timer(profile, "all")["metrics"]["io_delay"], 0.1)

    def test_a_write_counts_from_the_reset(self):
        profile = self.measure("reset_in_a_write")
        self.assertEqual(self.timer(profile, "all")["metrics"]["io_time"], 0.1)

    def test_a_region_counts_from_the_reset(self):
        whole = self.timer(self.measure("reset_in_a_region"), "(program)")
        self.assertEqual((whole["time"]["max"], whole["efficiency"]["parallel"]), (0.1, 1))
        self.assertEqual(whole["efficiency"]["inputs"]["cpus"], 2)
        self.assertNotIn("regions", whole)

    def test_throughput_leaves_out_the_start_of_mpi(self):
        (steps,) = self.measure("pause", "progress")["progress"]
        self.assertEqual(steps["per_second"], 10)


main()
