"""Values, resets, forks and signal handlers, on the real clock and with real threads."""

import signal

from harness import Case, build, main, needs, real_time, setting


class Lifetimes(Case):
    def setUp(self):
        super().setUp()
        self.program = build("lifetimes.c")

    def test_a_value_never_changes_and_long_timers_stay_exact(self):
        for clock in ("auto", "monotonic"):
            done = self.call(self.program, "values", SCT_CLOCK=clock, SCT_OUT="json")
            early, late, least, lengthy, most = map(float.fromhex, done.stdout.split())
            self.assertEqual(early, late)
            stored = [row["time"] for row in self.load()["rows"] if row["path"][-1] == "brief"]
            self.assertEqual((len(stored), sum(stored)), (6, early))
            self.assertTrue(0.9999 * least <= lengthy <= 1.0001 * most, (least, lengthy, most))

    def test_no_reset_is_lost_beside_a_thread_that_times(self):
        lost, seen = map(int, self.call(self.program, "resets").stdout.split())
        self.assertEqual(lost, 0)
        self.assertGreater(seen, 0)

    def test_a_forked_child_starts_from_nothing(self):
        if setting("emulator"):
            self.skipTest("the emulator cannot start threads in a forked child")
        done = self.call(self.program, "forks", SCT_OUT="json")
        profile = self.load(next(self.dir.glob("*.pid-*.json")).name)
        self.assertEqual([timer["path"] for timer in profile["timers"]], [["open"], ["child"]])
        with real_time():
            self.assertLess(self.timer(profile, "open")["time"]["max"], float(done.stdout) + 0.01)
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
