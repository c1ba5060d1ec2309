"""A call is counted, or the efficiencies are void: beside other tools, and with a later MPI."""

import re

from harness import LIBDIR, PROGRAMS, Case, build, main, needs, setting

BARRIERS = "MPI_Barrier(WORLD)", "FORTRAN_BARRIER"


def library(source):
    return build(source, "-shared", "-fPIC", libs=())


def program(call, *libs):
    return build("mpi_one_call.c", f"-DCALL={call}", libs=("-Wl,--no-as-needed", *libs))


class Run(Case):
    def run_it(self, executable, **env):
        self.done = self.sct("run", "-o", "run.json", executable, ranks=1, **env)
        return self.timer(self.load("run.json"), "(program)")

    def assert_counted(self, name, executable, **env):
        timer = self.run_it(executable, **env)
        self.assertIn((name, 1), [(each["name"], each["calls"]) for each in timer["operations"]])
        self.assertIsNotNone(timer["efficiency"]["parallel"])

    def assert_void(self, why, executable, **env):
        timer = self.run_it(executable, **env)
        self.assertIsNone((timer.get("efficiency") or {}).get("parallel"))
        self.assertRegex(" ".join(self.done.stderr.split()), why)


@needs("mpi", "intercept", "cli")
class AnotherTool(Run):
    def test_behind_us_both_see_the_call(self):
        for call in BARRIERS:
            with self.subTest(call):
                self.assert_counted("MPI_Barrier", program(call, library("mpi_layer.c")))
                self.assertEqual(self.done.stdout, "layer\n")

    def test_preloaded_ahead_of_us(self):
        ahead = f"{library('mpi_layer.c')}:{LIBDIR}/libsct-intercept.so"
        self.assert_void("mpi_layer takes MPI_Barrier", program(BARRIERS[0]), LD_PRELOAD=ahead)
        self.assertEqual(self.done.stdout, "layer\n")
        other_call = program("MPI_Bcast(&in, 1, MPI_INT, 0, WORLD)")
        self.assert_counted("MPI_Bcast", other_call, LD_PRELOAD=ahead)

    def test_inside_the_executable(self):
        executable = program(BARRIERS[0], PROGRAMS / "mpi_layer.c")
        self.assert_void("inside the executable takes (MPI_Barrier|mpi_barrier_)", executable)
        self.assertEqual(self.done.stdout, "layer\n")

    def test_a_pointer_to_a_call_is_no_tool(self):
        call = "int (*volatile barrier)(MPI_Comm) = MPI_Barrier; barrier(WORLD)"
        self.assert_counted("MPI_Barrier", program(call, "-fno-pie", "-no-pie"))

    def test_a_program_that_calls_the_profiling_name_itself(self):
        self.assert_void("the program calls PMPI_Barrier", program("PMPI_Barrier(WORLD)"))
        self.assert_counted("MPI_Barrier", program("PMPI_Wtime(), MPI_Barrier(WORLD)"))


@needs("mpi", "intercept", "cli")
class LaterMpi(Run):
    def test_fortran_with_array_descriptors(self):
        self.assert_counted("MPI_Bcast", program("FORTRAN_BCAST", library("mpi_newer.c")))

    def test_an_unknown_call_that_can_wait(self):
        executable = program("MPI_Rendezvous(WORLD)", library("mpi_newer.c"))
        self.assert_void("uses MPI_Rendezvous, which can wait", executable)

    def test_an_unknown_query(self):
        call = "MPI_Comm_get_colour(WORLD), MPI_Barrier(WORLD)"
        self.assert_counted("MPI_Barrier", program(call, library("mpi_newer.c")))

    def declared(self):
        header = self.dir / "header.c"
        header.write_text("#include <mpi.h>\n")
        text = self.call(*setting("cc"), *setting("mpi_cflags"), "-E", header).stdout
        return set(re.findall(r"\bP(MPI_\w+) *\(", text))

    def test_isendrecv_whatever_the_version_says(self):
        if "MPI_Isendrecv" not in self.declared():
            self.skipTest("this MPI has no MPI_Isendrecv")
        self.assert_counted("MPI_Isendrecv", program("ISENDRECV"))

    def test_a_program_that_is_linked_to_all_of_mpi(self):
        """As mpi4py is. So every standard call of this MPI is wrapped, or known not to wait."""
        everything = self.dir / "everything.c"
        names = sorted(self.declared())
        everything.write_text(
            "".join(f"extern char {name} __attribute__((weak));\n" for name in names)
            + f"void *everything[] = {{&{', &'.join(names)}}};\n"
        )
        self.assert_counted("MPI_Barrier", program(BARRIERS[0], everything))


if __name__ == "__main__":
    main()
