"""Call sites and OpenMP regions lead to the right lines of an unmodified program."""

import re
import shutil
from pathlib import Path

import foreign
from harness import PROGRAMS, Case, build, main, needs
from machine import exact, scripted

DEBUG = ("-g", "-O0")


def marked_lines(source):
    """The numbers after each "site:" in a program's comments, by line."""
    lines = enumerate((PROGRAMS / source).read_text().splitlines(), 1)
    marks = ((number, re.search(r"site:([ \d]+)", line)) for number, line in lines)
    return {number: tuple(map(int, mark[1].split())) for number, mark in marks if mark}


class Places(Case):
    def run_program(self, program, **options):
        self.sct("run", "-o", "sct-timings.json", program, **options)
        return self.timer(self.load(), "(program)")

    def by_line(self, program, places):
        """Asks addr2line, so that this needs no names from sct."""
        if not shutil.which("addr2line"):
            self.skipTest("addr2line is missing")
        found = {}
        for place in places:
            self.assertEqual(Path(place["object"]).name, program.name)
            answer = self.call("addr2line", "-e", program, hex(place["offset"])).stdout
            found[int(re.search(r":(\d+)", answer)[1])] = place
        self.assertEqual(len(found), len(places))
        return found


@needs("mpi", "intercept", "cli")
class CallSites(Places):
    def check(self, source, name, *flags, libs=(), **env):
        program = build(source, *DEBUG, *flags, libs=libs)
        whole = self.run_program(program, ranks=2, **env)
        (operation,) = (one for one in whole["operations"] if one["name"] == name)
        sites = self.by_line(program, operation["sites"])
        self.assertEqual(
            {line: (site["calls"], site["bytes"]) for line, site in sites.items()},
            {line: (2 * n, 2 * n * size) for line, (n, size) in marked_lines(source).items()},
        )
        total = sum(site["time"]["mean"] for site in sites.values())
        self.assertAlmostEqual(total, operation["time"]["mean"], delta=1e-6)

    def test_c(self):
        self.check("call_sites.c", "MPI_Allreduce")

    @needs("fortran")
    def test_each_fortran_binding(self):
        for binding in (77, 90, 8):
            with self.subTest(binding=binding):
                self.check("call_sites.F90", "MPI_Allreduce", f"-DBINDING={binding}")

    @needs("shmem")
    def test_openshmem(self):
        # With the patcher, any OpenSHMEM program of Open MPI 4.1 crashes as it ends.
        self.check(
            "call_sites_shmem.c", "shmem_putmem", libs=("-loshmem",), OMPI_MCA_memory="^patcher"
        )


@needs("intercept", "cli")
class Regions(Places):
    def check(self, compiler, *flags, needing=("-fopenmp",)):
        program = foreign.build(compiler, "two_regions.c", *DEBUG, *flags, needing=needing)
        whole = exact(self.run_program(program, under=scripted()))
        regions = self.by_line(program, whole["regions"])
        marks = marked_lines("two_regions.c")
        self.assertEqual({line: (region["calls"],) for line, region in regions.items()}, marks)
        for line, balance, seconds in zip(marks, (1, 0.625), (0.2, 0.24), strict=True):
            efficiency = regions[line]["efficiency"]
            self.assertEqual((efficiency["load_balance"], efficiency["parallel"]), (balance,) * 2)
            self.assertEqual(regions[line]["time"]["max"], seconds)

    def test_libgomp(self):
        self.check("gcc")

    def test_ompt(self):
        self.check("clang", "-gdwarf-4")

    def test_code_from_gcc_on_the_runtime_of_llvm(self):
        self.check("gcc", needing=("-fopenmp", "-l:libomp.so.5"))


if __name__ == "__main__":
    main()
