"""Under sct run, the regions that a program marks for Kokkos or NVTX are timers."""

import shutil

from annotated import kokkos_options, nvtx_flags
from harness import Case, build, main, needs
from machine import exact, scripted


def tool():
    return build("annotation_tool.c", "-shared", "-fPIC", libs=())


@needs("cli", "intercept")
class Annotated(Case):
    def measure(self, *command, **options):
        """The calls of each path below "(program)"."""
        self.done = self.sct("run", "-o", "run.json", *command, **options)
        self.profile = self.load("run.json")
        return {
            "/".join(name for name in timer["path"] if name != "(program)"): timer["calls"]
            for timer in self.profile["timers"]
            if timer["path"] != ["(program)"]
        }


class Nvtx(Annotated):
    def program(self, *flags):
        libs = ("-ldl", *["-lsct"] * ("-DTIMED" in flags))
        return build("guests/nvtx.c", *nvtx_flags(), *flags, libs=libs)

    def test_every_form(self):
        inner = {"é€😀": 3, "event": 2, "(unnamed)": 1, "io: write": 1, "io: read": 1, "started": 3}
        expected = {f"main/outer/{name}": calls for name, calls in inner.items()}
        expected |= {"main": 1, "main/outer": 1, "main/last": 1}
        self.assertEqual(self.measure("--all", self.program()), expected)
        self.assertIn("io: write", self.done.stderr)

    def test_the_programs_own_timers_are_undisturbed(self):
        program = self.program("-DTIMED")
        calls = self.measure(program, SCT_NESTEDTIMERS=1)
        self.assertEqual((calls["step"], calls["step/item"], calls["main/outer"]), (1, 100, 1))
        self.assertIn("item", self.done.stdout)
        self.assertNotIn("outer", self.done.stdout)

    @needs("hdf5")
    def test_the_old_hdf5_arrays_have_no_ranges(self):
        if not shutil.which("h5dump"):
            self.skipTest("needs h5dump")
        self.assertIn("main/outer", self.measure(self.program("-DTIMED"), SCT_OUT="hdf5"))
        names = self.call("h5dump", "-d", "/default context/timer_names", "sct-timings.h5").stdout
        self.assertIn("item", names)
        self.assertNotIn("outer", names)

    @needs("mpi")
    def test_ranks_and_a_range_around_mpi_init(self):
        calls = self.measure(self.program("-DWITH_MPI"), ranks=2)
        self.assertEqual((calls["main"], calls["main/outer/started"]), (2, 6))

    def test_an_overlapping_range_keeps_its_time(self):
        calls = self.measure(self.program(), "overlap", under=scripted())
        self.assertEqual((calls["main/first/second"], calls["main/second"]), (1, 1))
        second = next(t for t in self.profile["timers"] if t["path"][-2:] == ["main", "second"])
        self.assertEqual(exact(second["time"]["max"]), 0.05)

    def test_a_range_that_another_thread_ends(self):
        calls = self.measure(self.program(), "cross")
        self.assertNotIn("main/handed over", calls)
        self.assertEqual((calls["main/last"], calls["worker"]), (1, 3))
        self.assertEqual(self.done.stderr.count('"handed over" is not measured'), 1)

    def test_endless_names(self):
        calls = self.measure(self.program(), "names", SCT_STRICT=1)
        self.assertEqual((len(calls), sum(calls.values())), (16384, 100002))
        self.assertEqual(calls["main/(other ranges)"], 100002 - 16383)

    def test_unbalanced(self):
        calls = self.measure(self.program(), "unbalanced")
        self.assertEqual((len(calls), calls["last"]), (129, 1))
        self.assertEqual(self.done.stderr.count("is a pop missing?"), 1)

    def test_a_child_that_has_lost_the_preloaded_library(self):
        calls = self.measure(self.program(), "child", f"LD_PRELOAD= {self.program()}")
        self.assertEqual(calls, {"main": 1, "main/last": 1})
        self.assertIn("sum 4950\nlevel -2\ndone\nchild 0\n", self.done.stdout)

    def test_the_users_tool_prevails(self):
        self.assertEqual(self.measure(self.program(), NVTX_INJECTION64_PATH=tool()), {})
        self.assertIn("tool saw NVTX", self.done.stdout)
        self.assertIn("another NVTX tool is set", self.done.stderr)

    def test_an_empty_variable_turns_it_off(self):
        self.assertEqual(self.measure(self.program(), NVTX_INJECTION64_PATH=""), {})
        self.assertNotIn("NVTX", self.done.stderr)


class Kokkos(Annotated):
    def setUp(self):
        super().setUp()
        flags, libs = kokkos_options()
        self.program = build("guests/kokkos.cpp", *flags, libs=libs)

    def test_regions_sections_and_kernels(self):
        calls = self.measure(self.program)
        self.assertEqual(
            {path: count for path, count in calls.items() if not path.startswith("Kokkos::")},
            {
                "solve": 1,
                "solve/fill": 3,
                "solve/section": 1,
                "solve/section/scan": 1,
                "solve/sum": 1,
            },
        )
        self.assertNotIn("deprecated", self.done.stderr)

    def check_steps_aside(self, *command, **variables):
        self.assertEqual(self.measure(*command, **variables), {})
        self.assertIn("tool saw solve", self.done.stdout)
        self.assertEqual(self.done.stderr.count("another Kokkos tool is set"), 1)

    def test_the_users_tool_prevails(self):
        self.check_steps_aside(self.program, KOKKOS_PROFILE_LIBRARY=tool())
        self.check_steps_aside(
            self.program, KOKKOS_PROFILE_LIBRARY=tool(), KOKKOS_TOOLS_LIBS=tool()
        )

    def test_a_tool_that_a_script_sets(self):
        self.check_steps_aside("env", f"KOKKOS_PROFILE_LIBRARY={tool()}", self.program)

    def test_a_tool_on_the_command_line(self):
        for flag in ("--kokkos-tools-libs", "--kokkos-tools-library"):
            if "tool saw" in self.call(self.program, f"{flag}={tool()}", status=None).stdout:
                return self.check_steps_aside(self.program, f"{flag}={tool()}")
        return self.skipTest("this Kokkos has no flag for a tool")


main()
