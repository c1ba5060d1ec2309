"""POP efficiencies that are known."""

import foreign
from harness import build, needs
from test_mpi_efficiency import FACTORS, KNOWN
from trial import Trial

LOSSES = [
    ("region", "load_balance", 0.625),
    ("idle_taskwait", "load_balance", 0.625),
    ("serial", "serial", 0.625),
    ("critical", "overhead", 0.75),
    ("doacross", "overhead", 0.75),
]


@needs("cli", "intercept")
class Efficiencies(Trial):
    @needs("mpi")
    def test_mpi(self):
        self.sct("run", "-o", "run.json", build("mpi_known.c"), ranks=2)
        for name in "fixed", "alternating", "synchronous":
            self.assertEqual(self.timer(self.load("run.json"), f"{name}_work")["calls"], 20)
            found = self.timer(self.load("run.json"), name)["efficiency"]
            for factor, value in zip(FACTORS, KNOWN[name], strict=True):
                if value < 1:
                    self.compare(f"MPI: {name}, {factor} {value:.1%}", found[factor], value, 0.03)

    @needs("mpi")
    def test_a_pool_that_yields(self):
        self.sct("run", "-o", "run.json", build("idle_pool.c", "-DYIELDS", libs=()), ranks=2)
        found = self.timer(self.load("run.json"), "(program)")["efficiency"]["parallel"]
        self.compare("MPI: beside a thread that spins, parallel 62.5%", found, 0.625, 0.03)

    def openmp(self, compiler):
        program = foreign.build(compiler, "openmp_losses.c", needing=("-fopenmp",))
        for case, factor, value in LOSSES:
            self.sct("run", "-o", "run.json", program, case, 3)
            found = self.timer(self.load("run.json"), "(program)")["efficiency"]["openmp"][factor]
            self.compare(f"OpenMP of {compiler}: {case}, {factor} {value:.1%}", found, value, 0.03)

    def test_libgomp(self):
        self.openmp("gcc")

    def test_llvm(self):
        self.openmp("clang")
