"""libsct-intercept under calls from many threads at once. ThreadSanitizer ends a job that races."""

import shutil
from collections import Counter

from harness import SCT, Case, build, main, needs

ROUNDS = 2 * 3 * 20  # of both ranks, in all waves
EVERYTHING = {
    "SCT_OUT": "json",
    "SCT_NESTEDTIMERS": 1,
    "SCT_CALLSTATS": 1,
    "SCT_SAMPLE": 1,
    "SCT_SNAPSHOT_DIR": "snapshots",
    "SCT_SNAPSHOT_INTERVAL": 0.001,
}


@needs("mpi", "intercept")
class AllThreads(Case):
    def check(self, *prefix, libs=("-lsct",)):
        if not shutil.which("gcc"):
            self.skipTest("libgomp comes with gcc, which is not on PATH")
        libgomp = self.call("gcc", "-print-file-name=libgomp.so.1").stdout.strip()
        order = build("gomp_order.c", "-shared", "-fPIC", libs=())
        program = build("all_threads.c", libs=("-Wl,--no-as-needed", *libs, order, libgomp))
        self.call(*prefix, program, ranks=2, **EVERYTHING)
        calls, written = Counter(), 0
        for timer in self.load("last.json")["timers"]:
            calls[timer["path"][-1]] += timer["calls"]
            if timer["path"][-1] == "files":
                written += timer["metrics"]["bytes_written"]
        self.assertEqual(
            (calls["team"], calls["files"], calls["messages"], written),
            (3 * ROUNDS, 6 * ROUNDS, 4 * ROUNDS, 6 * ROUNDS * 200),
        )

    def test_linked(self):
        self.check(libs=("-lsct-intercept", "-lsct"))

    @needs("cli")
    def test_under_sct_run(self):
        self.check(SCT, "run")

    @needs("cli")
    def test_with_the_ideal_network(self):
        self.check(SCT, "run", "--ideal")


main()
