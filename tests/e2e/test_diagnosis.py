"""The headline of real jobs with one known cause. tests/unit/planted.c has many more, simulated.
A sleep may last longer than asked on a busy machine, so seconds have wide margins."""

import os
import shutil
from pathlib import Path

from harness import SCT, Case, build, main, needs, real_time, runnable


@needs("cli", "intercept", "mpi")
class Planted(Case):
    def diagnose(self, flaw, *options, ranks=2, threads=1, before=()):
        program = runnable(build("planted.c", openmp=threads > 1))
        run = [*runnable(SCT), "run", "-o", "sct-timings.json", *options]
        self.call(*before, *run, *program, flaw, ranks=ranks, OMP_NUM_THREADS=threads)
        return self.load()["diagnosis"]

    def expect(self, diagnosis, cause, timer, seconds=None, ranks=()):
        with real_time():
            self.assertTrue(diagnosis)
            headline = diagnosis[0]
            self.assertEqual((headline["cause"], headline["path"][-1]), (cause, timer), diagnosis)
            self.assertEqual(headline["ranks"], list(ranks), diagnosis)
            if seconds:
                self.assertAlmostEqual(
                    headline["seconds"], seconds, delta=0.4 * seconds, msg=diagnosis
                )
        return headline["text"]

    def test_a_sound_job_has_no_large_loss(self):
        diagnosis = self.diagnose("none")
        with real_time():
            self.assertEqual([loss for loss in diagnosis if loss["seconds"] > 0.15], [])

    def test_imbalance_is_named_where_the_work_is(self):
        self.expect(self.diagnose("more_work"), "imbalance", "flawed", 0.6, [1])

    def test_ranks_that_are_late_in_turn(self):
        self.expect(self.diagnose("in_turn", "--ideal"), "serialisation", "flawed", 0.6)

    def test_ranks_that_wait_in_a_chain(self):
        self.expect(self.diagnose("chain", "--ideal"), "serialisation", "flawed", 0.72)

    def test_a_chain_without_the_ideal_network(self):
        self.expect(self.diagnose("chain"), "communication", "flawed", 0.72)

    def test_a_server_idles(self):
        self.expect(self.diagnose("server", ranks=3), "idle_ranks", "serve", 0.8, [2])

    def test_a_warm_up(self):
        self.expect(self.diagnose("first_call"), "warm_up", "flawed", 0.8)

    def test_a_spike_on_one_rank(self):
        text = self.expect(self.diagnose("one_call"), "spike", "flawed", 0.8, [1])
        self.assertIn("call 7 ", text)

    def test_a_drift(self):
        self.expect(self.diagnose("growing"), "drift", "flawed", 0.79)

    def expect_unless_starved(self, diagnosis, *expected):
        """For causes that keep a core busy, which other processes may want too."""
        if diagnosis and diagnosis[0]["cause"] == "starvation":
            self.skipTest("other processes took the job's cores")
        return self.expect(diagnosis, *expected)

    def test_large_messages(self):
        self.expect_unless_starved(self.diagnose("messages", "--ideal"), "transfer", "flawed")

    def test_writing_files(self):
        text = self.expect_unless_starved(self.diagnose("files", ranks=1), "io", "flawed", 0.72)
        self.assertIn("B written", text)

    def test_a_timer_that_is_too_small(self):
        text = self.expect_unless_starved(
            self.diagnose("tiny_timer", ranks=1), "measurement", "flawed"
        )
        self.assertIn("'tiny'", text)

    @needs("openmp")
    def test_serial_code(self):
        self.expect(self.diagnose("serial", threads=2), "openmp_serial", "flawed", 0.6)

    @needs("openmp")
    def test_one_thread_has_more_work(self):
        self.expect(self.diagnose("one_thread", threads=2), "openmp_imbalance", "flawed", 0.6)

    @needs("openmp")
    def test_threads_queue_at_a_lock(self):
        # The first thread through also waits for the last, and loses as much.
        largest = self.diagnose("lock", ranks=1, threads=2)[:2]
        self.expect(
            [loss for loss in largest if loss["cause"] != "openmp_imbalance"],
            "openmp_overhead",
            "flawed",
            0.3,
        )

    def test_ranks_that_are_bound_to_one_core(self):
        if not shutil.which("taskset") or not Path("/proc/self/schedstat").exists():
            self.skipTest("needs taskset, and a kernel that counts time on the run queue")
        cpu = min(os.sched_getaffinity(0))
        headline = self.diagnose("spinning", before=("taskset", "-c", cpu))[0]
        with real_time():
            self.assertEqual(headline["cause"], "starvation", headline)
            self.assertGreater(headline["seconds"], 0.3)
        self.assertIn(f"bound to 1 CPU ({cpu})", headline["text"])


if __name__ == "__main__":
    main()
