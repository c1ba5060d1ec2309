"""The diagnosis of MPI and OpenMP jobs with one known cause, in scripted time."""

import os
import shutil

from harness import SCT, Case, launcher, main, needs
from machine import build_job, exact, scripted


@needs("cli", "intercept", "mpi")
class Planted(Case):
    def diagnose(self, flaw, *options, ranks=2, threads=1, before=(), **machine):
        """Each loss as its cause, timer, ranks and seconds."""
        command = (*before, SCT, "run", "-o", "sct-timings.json", *options)
        command += (build_job("planted.c", openmp=threads > 1), flaw)
        (self.dir / "sct-timings.json").unlink(missing_ok=True)
        self.call(*command, ranks=ranks, under=scripted(**machine), OMP_NUM_THREADS=threads)
        losses = self.load()["diagnosis"]
        self.text = losses[0]["text"] if losses else ""
        return exact([(x["cause"], x["path"][-1], x["ranks"], x["seconds"]) for x in losses])

    def test_a_sound_job_has_no_loss(self):
        self.assertEqual(self.diagnose("none"), [])

    def test_imbalance_is_named_where_the_work_is(self):
        self.assertEqual(self.diagnose("more_work"), [("imbalance", "flawed", [1], 0.6)])
        self.assertIn("rank 1 works 1.44 s against a mean of 840 ms", self.text)

    def test_the_slow_rank_is_named_from_any_branch_of_the_reduction(self):
        self.assertEqual(self.diagnose("more_work", ranks=5), [("imbalance", "flawed", [4], 0.96)])

    def test_ranks_that_are_late_in_turn(self):
        losses = self.diagnose("in_turn")
        self.assertEqual(losses, [("serialisation", "flawed", [], 0.6)])

    def test_ranks_that_wait_in_a_chain(self):
        losses = self.diagnose("chain")
        self.assertEqual(losses, [("serialisation", "flawed", [], 0.72)])

    def test_a_chain_without_the_replay(self):
        losses = self.diagnose("chain", before=("env", "SCT_IDEAL_NETWORK=0"))
        self.assertEqual(losses, [("communication", "flawed", [], 0.72)])

    def test_timers_that_cancel_out_are_no_loss(self):
        self.assertEqual(self.diagnose("cancelling"), [("imbalance", "flawed", [1], 0.12)])
        self.assertIn("Rank 0 waits for it.", self.text)

    def test_work_that_one_rank_does_for_all(self):
        self.assertEqual(self.diagnose("for_all", ranks=4), [("imbalance", "alone", [0], 0.72)])

    def test_another_group_limits_the_gain(self):
        for job in "coupled", "ensemble":
            with self.subTest(job):
                losses = [loss for loss in self.diagnose(job, ranks=4) if loss[0] != "idle_ranks"]
                self.assertEqual(losses, [("imbalance", "flawed", [1], 0.18)])

    def test_evening_out_a_pipeline_does_not_fill_it_sooner(self):
        self.assertEqual(self.diagnose("pipeline", ranks=4)[0], ("imbalance", "stage", [1], 0.72))

    def test_work_that_was_not_measured_is_no_chain(self):
        for how in "pause", "reset":
            with self.subTest(how):
                self.assertEqual([timer for _, timer, _, _ in self.diagnose(how)], ["wait"])

    def test_without_timers_the_function_is_named(self):
        ((cause, timer, ranks, seconds),) = self.diagnose("bare")
        self.assertEqual((cause, timer, ranks), ("serialisation", "(program)", []))
        self.assertRegex(self.text, r"^Uneven work in rain costs")
        self.assertAlmostEqual(seconds, 0.6, delta=0.06)  # samples share out each stretch

    def test_waiting_that_cannot_be_followed_is_left_to_the_totals(self):
        self.assertEqual(self.diagnose("persistent"), [("imbalance", "flawed", [1], 0.6)])
        self.assertIn("cannot tell what MPI_Wait waits for", self.load()["run"]["no_ideal"])

    def test_the_measured_part_of_a_job_is_replayed(self):
        job = build_job("planted.c"), "apart"
        command = (
            SCT,
            "run",
            "-o",
            "sct-timings.json",
            *job,
            ":",
            "-n",
            2,
            "env",
            "SCT_ENABLE=0",
            *job,
        )
        self.call(*scripted(), *launcher(2), *command)
        (loss,) = self.load()["diagnosis"]
        self.assertEqual(exact((loss["cause"], loss["seconds"])), ("serialisation", 0.6))

    def test_a_server_that_shares_the_barrier_idles(self):
        losses = self.diagnose("at_barrier", ranks=4)
        self.assertEqual(losses, [("idle_ranks", "wait", [3], 0.12)])

    def test_a_server_idles(self):
        self.assertEqual(self.diagnose("server", ranks=3), [("idle_ranks", "serve", [2], 0.8)])

    def test_a_warm_up(self):
        self.assertEqual(self.diagnose("first_call"), [("warm_up", "flawed", [], 0.8)])

    def test_a_spike_on_one_rank(self):
        self.assertEqual(self.diagnose("one_call"), [("spike", "flawed", [1], 0.8)])
        self.assertIn("call 7 took 820 ms on rank 1", self.text)

    def test_a_drift(self):
        self.assertEqual(self.diagnose("growing"), [("drift", "flawed", [], 0.792)])

    def test_large_messages(self):
        self.assertEqual(self.diagnose("messages"), [("transfer", "flawed", [], 0.48)])
        self.assertIn("mostly in MPI_Sendrecv with 1.00 MB a call", self.text)

    def test_writing_files(self):
        self.assertEqual(self.diagnose("files", ranks=1), [("io", "flawed", [], 0.72)])
        self.assertIn("7.20 MB written at 10.0 MB/s", self.text)

    def test_a_timer_that_is_too_small(self):
        losses = self.diagnose("tiny_timer", ranks=1, reading_ns=1000, monotonic=True)
        self.assertEqual(losses, [("measurement", "flawed", [], 0.24)])
        self.assertIn("'tiny' is timed 120,000 times, at 2.00 us each", self.text)

    @needs("openmp")
    def test_serial_code(self):
        losses = self.diagnose("serial", threads=2)
        self.assertEqual(losses, [("openmp_serial", "flawed", [], 0.6)])

    @needs("openmp")
    def test_one_thread_has_more_work(self):
        losses = self.diagnose("one_thread", threads=2)
        self.assertEqual(losses, [("openmp_imbalance", "flawed", [], 0.6)])
        self.assertIn("largest part is in the region in lose_time", self.text)

    @needs("openmp")
    def test_threads_queue_at_a_lock(self):
        # The first thread through also waits for the last, and loses as much.
        self.assertCountEqual(
            self.diagnose("lock", ranks=1, threads=2),
            [("openmp_overhead", "flawed", [], 0.3), ("openmp_imbalance", "flawed", [], 0.3)],
        )

    def test_ranks_that_are_bound_to_one_core(self):
        if not shutil.which("taskset"):
            self.skipTest("there is no taskset on PATH")
        cpu = min(os.sched_getaffinity(0))
        losses = self.diagnose("spinning", before=("taskset", "-c", cpu), cores=1)
        self.assertEqual(losses, [("starvation", "(program)", [], 0.6)])
        self.assertIn(f"bound to 1 CPU ({cpu})", self.text)

    def test_the_same_ranks_with_a_core_each(self):
        self.assertEqual(self.diagnose("spinning"), [])


if __name__ == "__main__":
    main()
