"""Values, resets, forks and signal handlers, with real threads."""

import signal

from harness import Case, build, main, needs
from machine import exact, scripted


class Lifetimes(Case):
    def setUp(self):
        super().setUp()
        self.program = build("lifetimes.c")

    def values(self, **options):
        """Checks the short timer, and returns the long one's value."""
        done = self.call(self.program, "values", SCT_OUT="json", **options)
        early, late, lengthy = map(float.fromhex, done.stdout.split())
        self.assertEqual(early, late)
        stored = [row["time"] for row in self.load()["rows"] if row["path"][-1] == "brief"]
        self.assertEqual((len(stored), sum(stored)), (6, early))
        return lengthy

    def test_a_value_never_changes_as_the_calibration_improves(self):
        for clock in ("auto", "tsc-ordered", "monotonic"):
            self.values(SCT_CLOCK=clock)

    def test_a_long_timer_is_exact_on_every_clock(self):
        for clock in ("auto", "tsc-ordered", "monotonic"):
            self.assertEqual(exact(self.values(under=scripted(), SCT_CLOCK=clock)), 0.3)

    def test_no_reset_is_lost_beside_a_thread_that_times(self):
        lost, seen = map(int, self.call(self.program, "resets").stdout.split())
        self.assertEqual(lost, 0)
        self.assertGreater(seen, 0)

    def test_a_forked_child_starts_from_nothing(self):
        self.call(self.program, "forks", under=scripted(), SCT_OUT="json")
        profile = self.load(next(self.dir.glob("*.pid-*.json")).name)
        self.assertEqual([timer["path"] for timer in profile["timers"]], [["open"], ["child"]])
        self.assertEqual(exact(self.timer(profile, "open")["time"]["max"]), 0.02)
        self.assertEqual(profile["run"]["threads"], 1)

    def test_a_handler_reports_whatever_call_it_interrupts(self):
        for _ in range(10):
            done = self.call(self.program, "handler", status=signal.SIGALRM, timeout=20)
            self.assertRegex(done.stdout, r"loop +\|")

    def test_a_report_within_a_report_is_ignored(self):
        done = self.call(self.program, "nested_report", timeout=20)
        self.assertEqual(done.stdout.count(" work "), 1)
        self.assertIn("while one is being made", done.stderr)

    @needs("mpi", "intercept")
    def test_interception_comes_back_after_finalize(self):
        program = build("second_life.c", libs=("-lsct-intercept", "-lsct"))
        self.call(program, ranks=2, SCT_OUT="json")
        calls = self.timer(self.load(), "second")["operations"]
        self.assertEqual([(call["name"], call["calls"]) for call in calls], [("MPI_Barrier", 2)])

    @needs("mpi", "intercept", "cli")
    def test_sct_run_does_not_keep_finalized_timers(self):
        self.sct("run", build("second_life.c"), ranks=2, SCT_OUT="json")
        names = [timer["path"][-1] for timer in self.load()["timers"]]
        self.assertEqual(names, ["(program)", "second"])


main()
