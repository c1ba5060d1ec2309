"""The programs of examples/, as make builds them."""

import re

from harness import BUILD, Case, main, needs

EXAMPLES = BUILD / "examples"


class Small(Case):
    def test_serial(self):
        done = self.call(EXAMPLES / "serial", SCT_OUT="stdout,json")
        self.assertIn("sum = 18.997896\n", done.stdout)
        self.assertRegex(done.stdout, r"harmonic series +\|")
        self.assertEqual(self.timer(self.load(), "harmonic series")["calls"], 1)

    @needs("fortran")
    def test_ipc_is_the_ratio_of_the_events_or_not_measured(self):
        done = self.call(EXAMPLES / "ipc", SCT_OUT="json")
        counters = self.timer(self.load(), "matmul")["counters"]
        self.assertEqual(counters["flops"], 2 * 600**3)
        self.assertGreater(float(re.search(r"GFlop/s: +(\S+)", done.stdout)[1]), 0)
        if "PAPI_TOT_CYC" in counters:
            ratio = counters["PAPI_TOT_INS"] / counters["PAPI_TOT_CYC"]
            self.assertRegex(done.stdout, rf"IPC: +{ratio:.2f}")
        else:
            self.assertRegex(done.stdout, "IPC: +not measured")


@needs("mpi", "openmp")
class Heat(Case):
    def solve(self, *options, ranks):
        return self.call(
            EXAMPLES / "heat", "--size=60", "--steps=70", *options, ranks=ranks, SCT_OUT="json"
        )

    def cells_by_rank(self):
        cells = {}
        for row in self.load()["rows"]:
            if row["path"][-1] == "rows":
                cells[row["rank"]] = cells.get(row["rank"], 0) + row["counters"]["cells"]
        return [cells[rank] for rank in sorted(cells)]

    def test_the_result_is_exact_on_any_number_of_ranks(self):
        for ranks in (1, 3):
            with self.subTest(ranks=ranks):
                result, exact = re.findall(r"0\.\d{9}", self.solve(ranks=ranks).stdout)
                self.assertEqual(result, exact)
                self.assertEqual(self.cells_by_rank(), [60 * 60 * 70 / ranks] * ranks)

    def test_uneven_load_falls_on_the_last_rank(self):
        self.solve("--uneven", ranks=2)
        self.assertEqual(self.cells_by_rank(), [15 * 60 * 70, 45 * 60 * 70])
        self.assertEqual(self.load()["attributes"], {"size": 60, "steps": 70, "load": "uneven"})

    def test_bad_options_are_named_once(self):
        for option, message in (("--size=1", "too small"), ("--steps=many", "takes a number")):
            done = self.call(EXAMPLES / "heat", option, ranks=2, status=2)
            self.assertEqual(done.stderr.count(message), 1, done.stderr)


if __name__ == "__main__":
    main()
