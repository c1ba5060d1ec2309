"""The headline of real jobs with a known cause."""

from harness import BUILD, SCT, build, needs
from trial import Trial

# The program's argument, how it runs, and the cause, timer, ranks and seconds of its loss. The
# seconds are None where they are the machine's.
PLANTED = [
    ("more_work", {}, ("imbalance", "flawed", [1], 0.6)),
    ("in_turn", {}, ("serialisation", "flawed", [], 0.6)),
    ("chain", {}, ("serialisation", "flawed", [], 0.72)),
    ("chain", {"logs": 0}, ("communication", "flawed", [], 0.72)),
    ("cancelling", {}, ("imbalance", "flawed", [1], 0.12)),
    ("server", {"ranks": 3}, ("idle_ranks", "serve", [2], 0.8)),
    ("first_call", {}, ("warm_up", "flawed", [], 0.8)),
    ("one_call", {}, ("spike", "flawed", [1], 0.8)),
    ("growing", {}, ("drift", "flawed", [], 0.792)),
    ("messages", {}, ("transfer", "flawed", [], None)),
    ("files", {"ranks": 1}, ("io", "flawed", [], 0.72)),
    ("tiny_timer", {"ranks": 1}, ("measurement", "flawed", [], None)),
]
PLANTED_IN_THREADS = [
    ("serial", {"threads": 2}, ("openmp_serial", "flawed", [], 0.6)),
    ("one_thread", {"threads": 2}, ("openmp_imbalance", "flawed", [], 0.6)),
]


@needs("cli", "intercept", "mpi")
class Diagnosed(Trial):
    def planted(self, flaw, ranks=2, threads=1, logs="", before=()):
        program = build("planted.c", "-DSCALE=100", openmp=threads > 1)
        command = (*before, SCT, "run", "-o", "run.json", program, flaw)
        self.call(*command, ranks=ranks, OMP_NUM_THREADS=threads, SCT_IDEAL_NETWORK=logs)
        profile = self.load("run.json")
        self.assertEqual(self.timer(profile, "flawed")["calls"], 12 * min(ranks, 2))
        return profile["diagnosis"]

    def expect(self, label, losses, cause, timer, ranks, seconds):
        named = [(loss["cause"], loss["path"][-1], loss["ranks"]) for loss in losses[:1]]
        right, label = named == [(cause, timer, ranks)], f"verdict: {label}, {cause}"
        if right and seconds:
            self.compare(label, losses[0]["seconds"], seconds, 0.1)
        else:
            self.judge(label, right, tolerance=0.1)


class Jobs(Diagnosed):
    def test_a_sound_job(self):
        self.judge("verdict: a sound job has no loss", not self.planted("none"))

    def test_ranks(self):
        for flaw, how, loss in PLANTED:
            self.expect(flaw, self.planted(flaw, **how), *loss)

    @needs("openmp")
    def test_threads(self):
        for flaw, how, loss in PLANTED_IN_THREADS:
            self.expect(flaw, self.planted(flaw, **how), *loss)

    @needs("openmp")
    def test_the_example_solver(self):
        heat = BUILD / "examples/heat"
        self.sct("run", "-o", "run.json", heat, "--uneven", ranks=2, OMP_NUM_THREADS=1)
        losses = self.load("run.json")["diagnosis"]
        self.expect("heat --uneven", losses, "imbalance", "rows", [1], None)

    def test_a_late_rank_against_a_real_baseline(self):
        self.sct("baseline", "--memory", "0.01", "-o", "b.json", ranks=4)
        run = ("run", "-o", "run.json", build("latecomer.c"))
        self.sct(*run, 2, 10, 300, ranks=4, SCT_BASELINE="b.json")
        found = [f for f in self.load("run.json")["findings"][:1] if f["awaited_ranks"] == [2]]
        excess = found[0]["excess"] if found else None
        self.compare("findings: three ranks wait for a fourth", excess, 3 * 2 * 0.3, 0.1)
        self.sct(*run, 3, 150, 0, ranks=4, SCT_BASELINE="b.json")
        self.judge("findings: a balanced run has none", not self.load("run.json")["findings"])
