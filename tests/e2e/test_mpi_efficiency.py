"""Programs whose MPI efficiencies are known, in scripted time."""

from harness import Case, main, needs
from machine import build_job, exact, scripted

INTERCEPT = ("-lsct-intercept", "-lsct")
FACTORS = ("parallel", "load_balance", "communication", "serialisation", "transfer")
KNOWN = {
    "fixed": (0.625, 0.625, 1, 1, 1),
    "fixed_work": (0.625, 0.625, 1, 1, 1),
    "alternating": (0.625, 1, 0.625, 0.625, 1),
    "synchronous": (0.625, 1, 0.625, 0.625, 1),
}


@needs("mpi", "intercept")
class KnownAnswers(Case):
    def check(self, profile):
        timers = {name: self.timer(profile, name) for name in KNOWN}
        found = {name: tuple(t["efficiency"][f] for f in FACTORS) for name, t in timers.items()}
        self.assertEqual(exact(found), KNOWN)
        time = exact(timers["fixed_work"]["time"])
        self.assertEqual([time[key] for key in ("min", "mean", "max", "sum")], [0.2, 0.5, 0.8, 1])
        self.assertEqual((time["min_rank"], time["max_rank"]), (0, 1))
        (barrier,) = timers["fixed"]["operations"]
        time = exact(barrier["time"])
        self.assertEqual((time["min"], time["max"], time["max_rank"]), (0, 0.6, 0))

    def linked(self, *source, **machine):
        program = build_job(*source, libs=INTERCEPT)
        self.call(program, ranks=2, under=scripted(**machine), SCT_IDEAL_NETWORK=1, SCT_OUT="json")
        self.check(self.load())

    def preloaded(self, *source):
        self.sct("run", "--ideal", "-o", "run.json", build_job(*source), ranks=2, under=scripted())
        self.check(self.load("run.json"))

    def test_c_linked(self):
        self.linked("mpi_known.c")

    def test_c_on_the_monotonic_clock(self):
        self.linked("mpi_known.c", monotonic=True)

    @needs("cli")
    def test_c_under_sct_run(self):
        self.preloaded("mpi_known.c")

    @needs("fortran")
    def test_fortran_linked(self):
        self.linked("mpi_known.F90", "-DBINDING=90")

    @needs("fortran", "cli")
    def test_fortran_under_sct_run(self):
        self.preloaded("mpi_known.F90", "-DBINDING=8")


if __name__ == "__main__":
    main()
