"""What a rank does when it has several threads, in scripted time."""

from harness import Case, main, needs
from machine import build_job, exact, scripted


@needs("cli", "intercept", "mpi", "openmp")
class RankThreads(Case):
    def measure(self, case, ranks, **machine):
        program = build_job("rank_threads.c", openmp=True)
        (self.dir / "run.json").unlink(missing_ok=True)
        command = ("run", "--all", "-o", "run.json", program, case)
        done = self.sct(*command, ranks=ranks, under=scripted(**machine))
        self.summary = " ".join(done.stderr.split())
        self.profile = exact(self.load("run.json"))

    def efficiency(self, timer="(program)"):
        return self.timer(self.profile, timer)["efficiency"]

    def losses(self):
        return [
            (loss["cause"], loss["path"][-1], loss["seconds"]) for loss in self.profile["diagnosis"]
        ]

    def expect_imbalance(self, case, timer="(program)"):
        self.measure(case, 2)
        self.assertEqual(self.efficiency()["parallel"], 0.625)
        self.assertEqual(self.efficiency()["mpi"]["load_balance"], 0.625)
        self.assertEqual(self.losses(), [("imbalance", timer, 0.15)])
        self.assertEqual(self.profile["diagnosis"][0]["ranks"], [1])

    def test_mpi_on_any_thread(self):
        for case in ("all_on_a_thread", "main_looks_now_and_then", "a_thread_polls"):
            with self.subTest(case):
                self.expect_imbalance(case)
        self.expect_imbalance("timers_on_a_thread", "work")

    def test_the_replay_follows_only_the_main_thread(self):
        self.measure("main_waits_beside_work", 2)
        self.assertIn("Transfer 100.0%", self.summary)
        self.measure("a_thread_polls", 2)
        self.assertNotIn("Transfer 100.0%", self.summary)
        self.assertIn("more than one thread of a rank communicates", self.summary)

    def test_a_linked_program_has_the_same_rule(self):
        program = build_job("rank_threads.c", openmp=True, libs=("-lsct-intercept", "-lsct"))
        command = (program, "main_waits_beside_work", "report")
        self.call(*command, ranks=2, under=scripted(), SCT_OUT="json")
        self.profile = exact(self.load())
        self.assertEqual(self.efficiency()["parallel"], 0.625)

    def test_a_timer_waits_for_another_threads_call(self):
        self.expect_imbalance("mpi_is_delegated", "work")
        self.assertEqual(self.efficiency("halo")["parallel"], 0)

    def test_threads_that_only_wait_change_nothing(self):
        for case in (
            "beside_a_listener",
            "beside_an_idle_thread",
            "solver_beside_a_listener",
            "beside_a_progress_thread",
        ):
            with self.subTest(case):
                self.expect_imbalance(case)

    def test_a_call_beside_work_is_no_waiting(self):
        self.expect_imbalance("main_waits_beside_work")

    def test_a_pool_that_spins_hides_no_waiting(self):
        # With no sign that it only spins, the thread works.
        for flags, sample, parallel in (
            (("-DHINTS",), 1, 0.625),
            (("-rdynamic",), 0, 0.625),
            ((), 1, 1),
        ):
            with self.subTest(flags):
                (self.dir / "run.json").unlink(missing_ok=True)
                command = ("run", "-o", "run.json", build_job("idle_pool.c", *flags))
                self.sct(*command, ranks=2, under=scripted(), SCT_SAMPLE=sample)
                self.profile = exact(self.load("run.json"))
                self.assertEqual(self.efficiency()["parallel"], parallel)

    def test_a_sleep_beside_work_is_no_polling(self):
        # A probe takes 250 microseconds, and holds the rank up unless another thread works.
        cases = {"poll_between_joins": 50 / 50.25, "poll_between_tasks": 50 / 50.25}
        cases |= {"poll_between_children": 50 / 50.25, "poll_between_turns": 2 / 2.25}
        for case, parallel in (cases | {"beside_a_poller": 1}).items():
            with self.subTest(case):
                self.measure(case, 2)
                self.assertEqual(self.efficiency()["parallel"], exact(parallel))
                self.assertEqual(self.losses(), [])

    def test_a_team_that_waits_for_mpi_is_in_mpi(self):
        for case in ("master_ends_with_mpi", "worker_ends_with_mpi", "mpi_in_critical_section"):
            with self.subTest(case):
                self.expect_imbalance(case)
                self.assertEqual(self.efficiency()["openmp"]["parallel"], 1)
                (region,) = self.timer(self.profile, "(program)")["regions"]
                self.assertEqual(region["efficiency"]["openmp"]["parallel"], 1)
        self.expect_imbalance("master_calls_mpi", "step")
        self.assertEqual(self.efficiency("step")["openmp"]["parallel"], 1)

    def test_io_beside_work_is_no_loss(self):
        for case in ("writer_is_hidden", "main_writes_beside_work", "section_is_hidden"):
            with self.subTest(case):
                self.measure(case, 1)
                self.assertEqual(self.losses(), [])
                self.assertEqual(self.profile["breakdown"]["computing"], 1)
                self.assertIn("write 200 ms 100.0% 2.00 MB 10.0 MB/s", self.summary)

    def test_work_that_waits_for_a_core_still_hides_io(self):
        self.measure("writer_beside_many_steps", 2, cores=1)
        self.assertEqual([cause for cause, *_ in self.losses()], ["starvation"])

    def test_io_that_holds_the_rank_up_is_a_loss(self):
        for case, loss in {
            "writer_outlasts_work": ("io", "write", 0.15),
            "team_writes_in_turn": ("io", "(program)", 0.2),
        }.items():
            with self.subTest(case):
                self.measure(case, 1)
                self.assertEqual(self.losses(), [loss])

    def test_the_rate_of_threads_that_write_at_once(self):
        for case, timer in (
            ("threads_write_at_once", "checkpoint"),
            ("team_writes_at_once", "write"),
        ):
            with self.subTest(case):
                self.measure(case, 1)
                self.assertEqual(self.losses(), [("io", timer, 0.2)])
                self.assertIn("(program) 200 ms 50.0% 8.00 MB 40.0 MB/s", self.summary)
        self.assertIn("write 200 ms 100.0% 8.00 MB 40.0 MB/s", self.summary)

    def test_calls_that_end_during_another_threads_review(self):
        # The kernel decides which thread comes first, so every one of many runs must be right.
        for _ in range(20):
            self.measure("team_writes_at_once", 1)
            self.assertIn("(program) 200 ms 50.0% 8.00 MB 40.0 MB/s", self.summary)

    def test_one_large_team_does_not_make_the_others_small(self):
        self.measure("one_large_team", 1)
        self.assertEqual(self.losses(), [])
        self.assertEqual(self.efficiency("set-up")["inputs"]["cpus"], 16)
        for timer in self.profile["timers"]:
            self.assertEqual(timer["efficiency"]["parallel"], 1, timer["path"])

    def test_a_large_team_loses_no_more_than_its_time(self):
        self.measure("one_uneven_large_team", 1)
        self.assertEqual(self.efficiency()["parallel"], 0.98)
        (large,) = (r for r in self.profile["timers"][0]["regions"] if r["time"]["max"] == 0.02)
        self.assertEqual(large["efficiency"]["parallel"], 1 / 16)

    def test_threads_that_the_usual_team_has_idle_in_a_smaller_one(self):
        self.measure("one_small_team", 1)
        self.assertEqual(self.efficiency()["openmp"]["serial"], 0.875)

    def test_a_team_that_another_thread_opens_is_not_measured(self):
        self.measure("team_of_another_thread", 1)
        self.assertIn("not measured: OpenMP regions are opened by another thread", self.summary)
        self.assertNotIn("efficiency", self.timer(self.profile, "(program)"))


main()
