"""Programs whose MPI efficiencies are known. On a busy machine their sleeps run long, so the right
answers come from the times that they measured themselves."""

from harness import Case, build, main, needs, real_time

INTERCEPT = ("-lsct-intercept", "-lsct")


@needs("mpi", "intercept")
class KnownAnswers(Case):
    def truths(self):
        files = [(self.dir / f"truth.{rank}").read_text().splitlines() for rank in (0, 1)]
        for lines in zip(*files):
            first, second = ([float(word) for word in line.split()[1:]] for line in lines)
            elapsed = max(first.pop(0), second.pop(0))
            useful = sum(first), sum(second)
            ideal = sum(map(max, first, second))
            factors = {
                "parallel": sum(useful) / 2 / elapsed,
                "load_balance": sum(useful) / 2 / max(useful),
                "communication": max(useful) / elapsed,
                "serialisation": max(useful) / ideal,
                "transfer": ideal / elapsed,
            }
            yield lines[0].split()[0], factors

    def check(self, profile):
        truths = dict(self.truths())
        self.assertEqual(list(truths), ["fixed", "alternating", "synchronous"])
        with real_time():
            self.assertLess(truths["fixed"]["load_balance"], 0.8)
            self.assertLess(truths["synchronous"]["serialisation"], 0.8)
        truths["fixed_work"] = {"load_balance": truths["fixed"]["load_balance"], "communication": 1}
        for name, factors in truths.items():
            measured = self.timer(profile, name)["efficiency"]
            for factor, truth in factors.items():
                with self.subTest(timer=name, factor=factor), real_time():
                    self.assertAlmostEqual(measured[factor], truth, delta=0.1)

    def linked(self, *source):
        self.call(build(*source, libs=INTERCEPT), ranks=2, SCT_IDEAL_NETWORK=1, SCT_OUT="json")
        self.check(self.load())

    def preloaded(self, *source):
        self.sct("run", "--ideal", "-o", "run.json", "--", build(*source), ranks=2)
        self.check(self.load("run.json"))

    def test_c_linked(self):
        self.linked("mpi_known.c")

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
