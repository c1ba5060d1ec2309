"""Each kernel and copy counts for the timer that submitted it, however late its record comes."""

import json
import subprocess
import time

from gpu_programs import NO_DEVICE, build_cuda, stand_in
from harness import ENV, SCT, Case, build, main, needs
from machine import build_job, scripted

COPIED = 1 << 28
COPY_MS = COPIED / 16e6
COLUMNS = ("gpu_time", "gpu_busy", "gpu_copy_time", "gpu_wait", "gpu_idle")
# For each timer of the scene "known": its kernels, and the milliseconds of COLUMNS.
KNOWN = {
    "capture": (0, 0, 0, 0, 0, 0),
    "dynamics": (10, 300, 300, 0, 0, 0),
    "physics": (10, 100, 100, 0, 0, 0),
    "halo": (0, 0, 0, 0, 400, 0),
    "output": (0, 0, 0, COPY_MS, COPY_MS, 100),
    "graph": (25, 50, 50, 0, 50, 0),
    "overlap": (2, 100, 50, 0, 50, 0),
}
UUIDS = ["GPU-a0a0", "GPU-a1a1"]
LINKED = {"SCT_GPU": "1", "SCT_OUT": "json"}
HOSTS_TIMES = "All times are the host's, and GPU time was not measured: "


def scenes(ranks=0):
    libs = ("-lsct", *stand_in())
    return (
        build_job("gpu/scenes.c", "-DWITH_MPI", libs=libs)
        if ranks
        else build("gpu/scenes.c", libs=libs)
    )


class GpuCase(Case):
    def play(self, words, prefix=(), ranks=0, **variables):
        variables = {"SCT_OUT": "json", **variables}
        if prefix:
            prefix = (*prefix, "-o", "run.json")
        else:
            variables = {**LINKED, **variables}
        command = (*prefix, scenes(ranks), *words.split())
        done = self.call(*command, ranks=ranks, under=scripted(monotonic=True), **variables)
        self.file = "run.json" if prefix else "sct-timings.json"
        self.profile = self.load(self.file)
        return done

    def run_known_on_device(self):
        """Checks the counts. Its times are real."""
        done = self.call(build_cuda("gpu/known.cu"), status=None, SCT_ENABLE=0)
        if done.returncode == NO_DEVICE:
            self.skipTest(f"the program compiles, but finds no GPU: {done.stdout.strip()}")
        self.call(build_cuda("gpu/known.cu"), **LINKED)
        self.profile = self.load()
        for name, (kernels, *_) in KNOWN.items():
            self.assertEqual(self.row(name)[0], kernels, name)
        self.assertEqual(self.metric("output", "gpu_copy_bytes"), COPIED)

    def summary(self):
        return " ".join(self.sct("report", self.file).stdout.split())

    def metric(self, name, key):
        return self.timer(self.profile, name).get("metrics", {}).get(key, 0)

    def kernels(self, name):
        kernels = self.timer(self.profile, name).get("kernels", [])
        return {kernel["name"]: kernel["calls"] for kernel in kernels}

    def row(self, name):
        """As in KNOWN, to the nanosecond."""
        times = (round(1e3 * self.metric(name, key), 6) for key in COLUMNS)
        return (sum(self.kernels(name).values()), *times)

    def devices(self):
        return [device for node in self.profile["nodes"] for device in node.get("devices", [])]

    def assert_efficiencies(self, **expected):
        for key, value in expected.items():
            self.assertAlmostEqual(self.profile["device_efficiency"][key], value, 9, key)


@needs("cuda")
class StandIn(GpuCase):
    def assert_known(self):
        self.assertEqual({name: self.row(name) for name in KNOWN}, KNOWN)
        self.assertEqual(self.metric("output", "gpu_copy_bytes"), COPIED)
        self.assert_efficiencies(
            devices=1,
            parallel=500 / (600 + COPY_MS),
            load_balance=1,
            communication=500 / (500 + COPY_MS),
            orchestration=(500 + COPY_MS) / (600 + COPY_MS),
        )

    def test_known_answers(self):
        self.assertEqual(self.play("init known").stderr, "")
        self.assert_known()

    @needs("cli", "intercept")
    def test_known_answers_under_sct_run(self):
        done = self.play("init known", (SCT, "run"))
        self.assert_known()
        self.assertRegex(done.stderr, r"spin +dynamics .* 300 ms +10")
        self.assertNotIn("All times are the host's", done.stderr)
        self.assertLess(self.timer(self.profile, "(program)")["efficiency"]["device_offload"], 0.2)

    def test_the_diagnosis_names_the_timer_in_which_the_device_idles(self):
        self.play("init known")
        first = self.profile["diagnosis"][0]
        self.assertEqual((first["cause"], first["path"][-1]), ("gpu_idle", "output"))
        self.assertAlmostEqual(first["seconds"], 0.1, 9)

    def test_a_timer_includes_its_children_and_a_hidden_copy_is_no_loss(self):
        self.play("init nested", SCT_NESTEDTIMERS=1)
        self.assertEqual(self.row("outer"), (1, 30, 30, 5, 30, 0))
        self.assertEqual(self.row("inner"), (1, 20, 20, 5, 0, 0))
        self.assertEqual(self.kernels("inner"), {"second": 1})
        self.assert_efficiencies(communication=1, orchestration=1)

    def test_two_threads_drive_a_device_each(self):
        self.play("init threads")
        self.assertEqual(self.row("first"), (1000, 3000, 3000, 0, 0, 0))
        self.assertEqual(self.row("second"), (1000, 1000, 1000, 0, 0, 0))
        self.assertEqual(self.row("wait"), (0, 0, 0, 0, 3000, 0))
        self.assertEqual(sorted(device["id"][:8] for device in self.devices()), UUIDS)
        self.assert_efficiencies(devices=2, load_balance=2 / 3, orchestration=1)
        self.assertIn("for only 66.7% as long", self.profile["diagnosis"][0]["text"])

    def test_more_launches_than_are_remembered(self):
        self.assertEqual(self.play("init many").stderr, "")
        self.assertEqual(self.row("small"), (200000, 200, 200, 0, 0, 0))
        self.assertEqual(self.row("wait"), (0, 0, 0, 0, 200, 0))
        self.assertEqual(self.row("host"), (0, 0, 0, 0, 0, 100))

    @needs("mpi")
    def test_ranks_that_share_a_device_count_it_once(self):
        self.play("init turns", ranks=2)
        self.assertEqual(self.row("work")[:3], (4, 60, 60))
        (device,) = self.devices()
        self.assertEqual((device["ranks"], round(device["kernel_time"], 9)), (2, 0.06))
        self.assert_efficiencies(devices=1, load_balance=1, communication=1)

    @needs("mpi")
    def test_ranks_that_use_a_device_at_once_count_that_time_once(self):
        self.play("init together", ranks=2)
        self.assertEqual(self.row("work")[:3], (4, 40, 40))
        (device,) = self.devices()
        # It is known from instants that are 8 us apart.
        self.assertAlmostEqual(device["kernel_time"], 0.03, delta=3e-5)

    @needs("cli")
    def test_a_snapshot_has_the_records_that_cupti_still_held(self):
        variables = {**ENV, **LINKED, "SCT_SNAPSHOT_DIR": "snaps", "SCT_SNAPSHOT_INTERVAL": "0.05"}
        command = [scenes(), "init", "known", "hang"]
        expected = {name: row[:2] for name, row in KNOWN.items()}
        with subprocess.Popen(command, env=variables, cwd=self.dir, stdout=subprocess.PIPE) as job:
            try:
                self.assertEqual(job.stdout.readline(), b"ready\n")
                # The second snapshot from now was begun after the last kernel had ended.
                seen, deadline = set(), time.monotonic() + 60
                while len(seen) < 3:
                    self.assertLess(time.monotonic(), deadline)
                    report = self.sct("report", "-f", "json", "snaps", status=None).stdout
                    if report:
                        self.profile = json.loads(report)
                        seen.add(self.profile["run"]["elapsed"])
            finally:
                job.kill()
        self.assertEqual({name: self.row(name)[:2] for name in KNOWN}, expected)

    def test_dropped_records_are_reported(self):
        done = self.play("init drop known")
        self.assertIn("3 records of GPU kernels or copies were dropped", done.stderr)
        self.assertEqual(self.row("dynamics")[:2], (7, 210))
        self.assertIn("3 records of GPU kernels or copies were dropped", self.summary())
        self.assert_no_idling_is_claimed()

    def assert_no_idling_is_claimed(self):
        self.assertNotIn("device_efficiency", self.profile)
        self.assertNotIn("gpu_idle", [loss["cause"] for loss in self.profile["diagnosis"]])
        self.assertFalse(any("gpu_idle" in t.get("metrics", {}) for t in self.profile["timers"]))
        self.assertIn("idle time and efficiencies are therefore not measured", self.summary())

    def assert_missing(self, since, why):
        self.assert_no_idling_is_claimed()
        sentence = f"Some GPU time was not measured: from {since} s into the run of rank 0 on, "
        self.assertRegex(self.summary(), sentence + "[^.]*" + why)

    def assert_complete(self):
        self.assertIsNone(self.profile["run"].get("no_gpu"))
        self.assertEqual(self.profile["run"]["gpu_dropped"], 0)

    @needs("cli", "intercept")
    def test_it_says_from_when_on_no_records_came(self):
        causes = {
            "fatal-error": "CUPTI shut itself down after a fatal error",
            "shut-down": "CUPTI has stopped",
            "take-records": "another profiler",
        }
        for scene, why in causes.items():
            for prefix in ((), (SCT, "run")):
                with self.subTest(scene, prefix=prefix):
                    self.play(f"init first {scene} second", prefix)
                    self.assertEqual(self.row("first")[:2], (10, 100))
                    self.assert_missing("0.100", why)

    @needs("cli")
    def test_a_wait_during_which_cupti_fails_does_not_last_for_good(self):
        self.play("init first fail-in-wait input")
        self.assertEqual(self.metric("input", "gpu_wait"), 0)
        self.assert_missing("0.100", "fatal error")

    @needs("cli")
    def test_records_on_another_tools_clock_are_not_believed(self):
        done = self.play("init first change-clock second")
        self.assertIn("10 records of GPU kernels or copies were dropped", done.stderr)
        self.assert_no_idling_is_claimed()

    @needs("cli")
    def test_a_report_says_what_running_work_holds_back(self):
        self.play("init first running")
        self.assert_missing("0.100", "work that was still running")

    def test_launches_that_run_nothing_are_not_missed(self):
        self.play("init known in-vain")
        self.assert_complete()
        self.assert_known()

    @needs("cli", "intercept")
    def test_any_number_of_threads_may_launch(self):
        self.play("init crowd", (SCT, "run"))
        self.assert_complete()
        self.assertEqual(self.row("(program)")[:2], (300, 300))

    def test_an_old_cupti_is_never_refused_a_buffer(self):
        for version in (17, 26):
            with self.subTest(version):
                self.play("init hoard known", STAND_IN_CUPTI=version)
                self.assert_known()

    @needs("cli", "intercept")
    def test_what_the_driver_launches_by_itself_counts_for_the_program(self):
        self.play("init unseen", (SCT, "run"))
        self.assertEqual(self.row("seen")[:2], (70000, 70))
        self.assertEqual(self.row("unseen"), (0, 0, 0, 0, 70, 0))
        self.assertEqual(self.kernels("(program)"), {"internal": 70000})

    def test_a_kernel_may_outlast_many_launches(self):
        self.play("init outlast")
        self.assert_complete()
        self.assertEqual(self.row("long")[:2], (1, 1000))
        self.assertEqual(self.row("short")[:2], (100000, 100))

    def test_records_are_taken_before_their_context_ends(self):
        for scene in ("reset", "destroy"):
            with self.subTest(scene):
                self.play(f"init known {scene}")
                self.assert_complete()
                self.assert_known()

    def test_a_reset_loses_only_what_is_still_running(self):
        self.play("init running reset second")
        self.assertEqual(self.row("running")[:2], (1, 10))
        self.assertEqual(self.profile["run"]["gpu_dropped"], 1)

    def test_sleep_between_polls_is_waiting(self):
        self.play("init polls")
        waits = {name: self.row(name)[4] for name in ("stream", "event", "finished", "launching")}
        self.assertEqual(waits, {"stream": 100, "event": 50, "finished": 0, "launching": 0})

    def test_a_launch_into_a_full_queue_waits_but_loading_a_kernel_is_work(self):
        self.play("init full-queue")
        waits = [self.row(name)[4] for name in ("loading", "kernels", "large graph", "graphs")]
        self.assertEqual(waits, [10, 60, 0, 60])

    def test_the_device_idles_before_the_driver_starts(self):
        self.play("input init second")
        self.assertEqual(self.row("input"), (0, 0, 0, 0, 0, 300))

    def test_a_later_minor_version_is_measured(self):
        self.play("init known", STAND_IN_CUPTI=130500)
        self.assert_known()

    @needs("cli")
    def test_versions_that_cannot_be_used(self):
        cases = {
            "a new layout": {"STAND_IN_CUPTI": 130500, "STAND_IN_NEW_LAYOUT": 1},
            "version 990000 are unknown": {"STAND_IN_CUPTI": 990000},
            "version 16 are unknown": {"STAND_IN_CUPTI": 16},
            "CUDA 12.4, too old for the CUPTI of CUDA 13": {"STAND_IN_DRIVER": 12040},
        }
        for why, variables in cases.items():
            with self.subTest(why):
                self.play("init known", **variables)
                self.assert_unmeasured(why)

    def test_neither_a_timer_nor_a_report_waits_for_the_device(self):
        done = self.play("init known unfinished")
        self.assertEqual((done.stdout, done.stderr), ("0 flushes\n0 ns\n", ""))
        self.assertEqual(self.row("long"), (1, 5000, 5000, 0, 0, 0))

    def assert_unmeasured(self, why):
        self.assertNotIn("device_efficiency", self.profile)
        self.assertEqual(self.row("dynamics"), (0,) * 6)
        self.assertRegex(self.summary(), HOSTS_TIMES + r"(?:[^.]|\.\d)*" + why)

    @needs("cli")
    def test_another_tool_keeps_cupti(self):
        self.assertEqual(self.play("other-tool init known").stdout, "subscribed: 1\n")
        self.assert_unmeasured("CUPTI")

    @needs("cli", "intercept")
    def test_sct_gpu_0_leaves_cupti_to_a_later_tool(self):
        for prefix in ((), (SCT, "run")):
            with self.subTest(prefix):
                done = self.play("init other-tool known", prefix, SCT_GPU=0)
                self.assertEqual(done.stdout, "subscribed: 1\n")
                self.assert_unmeasured("SCT_GPU")


@needs("cuda")
class RealDevice(GpuCase):
    def test_known_counts(self):
        self.run_known_on_device()


if __name__ == "__main__":
    main()
