"""The OpenMP efficiencies, through libgomp's entry points and through LLVM's OMPT."""

import shutil
import unittest
from pathlib import Path

import foreign
import harness
from harness import BUILD, LIBDIR, SANITIZED, SOURCE, needs
from machine import exact, scripted

OPENMP = ("-fopenmp",)
FACTORS = ("serial", "load_balance", "overhead")
TIMERS = ("-DTIMERS", f"-I{SOURCE}/include", f"-I{BUILD}/include", *harness.setting("mpi_cflags"))
SHARED = (f"-L{LIBDIR}", f"-Wl,-rpath,{LIBDIR}")
MPI_LIBS = tuple(harness.setting("mpi_libs"))


class Losses(harness.Case):
    def expect(self, cause, value, *command, timer="(program)", monotonic=False, **env):
        """In scripted time, one factor has this value, and the others lose nothing."""
        self.call(*command, under=scripted(monotonic=monotonic), OMP_SCHEDULE="static", **env)
        found = exact(self.timer(self.load(), timer)["efficiency"])
        factors = {factor: found["openmp"][factor] for factor in FACTORS}
        self.assertEqual(factors, dict.fromkeys(FACTORS, 1) | {cause: exact(value)})
        self.assertEqual(found["parallel"], exact(value))

    def expect_of_run(self, cause, value, *command, **env):
        self.expect(cause, value, harness.SCT, "run", "-o", "sct-timings.json", *command, **env)

    def expect_unmeasured(self, advice, *command, **env):
        done = self.sct("run", "-o", "sct-timings.json", *command, **env)
        self.assertIn(advice, " ".join(done.stderr.split()))
        efficiency = self.timer(self.load(), "(program)").get("efficiency") or {}
        self.assertIsNone(efficiency.get("parallel"))


class Constructs:
    """The tests that every runtime must pass."""

    def build(self, source, *flags):
        return foreign.build(self.compiler, source, *flags, needing=OPENMP)

    def check(self, case, cause, value, steps=2):
        self.expect_of_run(cause, value, self.build("openmp_losses.c"), case, steps)

    def test_known_answer(self):
        self.check("region", "load_balance", 0.625, steps=10)

    def test_waiting_is_imbalance(self):
        for case in ("slow_worker", "barrier", "sections", "nested"):
            with self.subTest(case):
                self.check(case, "load_balance", 0.625)
        self.check("loops", "load_balance", 220 / 340)

    def test_tasks_are_useful(self):
        for case in ("tasks", "taskwait", "taskloop"):
            with self.subTest(case):
                self.check(case, "load_balance", 0.625)

    def test_idle_workers_are_serial_code(self):
        for case in ("serial", "team_of_one"):
            with self.subTest(case):
                self.check(case, "serial", 0.625)

    def test_exclusion_is_overhead(self):
        for case in ("critical", "locks", "nest_locks", "ordered"):
            with self.subTest(case):
                self.check(case, "overhead", 0.75)

    def test_waits_that_are_too_many_to_time(self):
        command = (self.build("openmp_losses.c"), "dense_doacross", 1)
        self.expect_unmeasured("'ordered depend' too often", *command, under=scripted())
        (region,) = self.timer(self.load(), "(program)")["regions"]
        self.assertIsNone(region.get("efficiency"))
        (self.dir / "sct-timings.json").unlink()
        self.sct("run", "-o", "sct-timings.json", *command, under=scripted(), OMP_NUM_THREADS=1)
        self.assertEqual(self.timer(self.load(), "(program)")["efficiency"]["parallel"], 1)

    def test_one_thread_loses_nothing_to_openmp(self):
        program = self.build("openmp_losses.c")
        self.sct("run", "-o", "sct-timings.json", program, "region", 1, OMP_NUM_THREADS=1)
        self.assertEqual(self.timer(self.load(), "(program)")["efficiency"]["parallel"], 1)

    def test_results_do_not_change(self):
        # LLVM's runtime would yield the core between tasks, which takes minutes on a busy machine.
        done = self.sct("run", self.build("openmp_results.c"), KMP_USE_YIELD=0)
        self.assertEqual(done.stdout, "right\n")

    def test_errno_and_floating_point_do_not_change(self):
        program = self.build("openmp_unharmed.c", "-lm")
        self.assertEqual(self.sct("run", program, "state").stdout, "unharmed\n")

    def linked(self, *libraries):
        return self.build("openmp_losses.c", *TIMERS, *SHARED, *libraries, *MPI_LIBS)

    def test_linked(self):
        program = self.linked("-Wl,--no-as-needed", "-lsct-intercept", "-Wl,--as-needed", "-lsct")
        self.expect("load_balance", 0.625, program, "region", 2, timer="steps", SCT_OUT="json")

    def test_own_timers_under_sct_run(self):
        self.expect_of_run("load_balance", 0.625, self.linked("-lsct"), "region", 2, timer="steps")
        self.assertEqual(self.timer(self.load(), "steps")["path"], ["(program)", "steps"])


@needs("cli", "intercept")
class Libgomp(Constructs, Losses):
    compiler = "gcc"

    def test_waiting_for_a_task_is_imbalance(self):
        # LLVM's runtime spins there without a call, which scripted time would take for running.
        self.check("idle_taskwait", "load_balance", 0.625)

    def test_known_answer_in_fortran(self):
        program = foreign.build("gfortran", "openmp_losses.f90", needing=OPENMP)
        self.expect_of_run("load_balance", 0.625, program)

    def test_a_task_takes_little_stack_whatever_its_data(self):
        program = self.build("openmp_unharmed.c", "-lm")
        if SANITIZED:
            self.skipTest("the sanitizers enlarge the wrappers' frames")
        alone = int(self.call(program, "stack").stdout)
        self.assertLess(int(self.sct("run", program, "stack").stdout) - alone, 400)

    def test_preloaded_by_hand(self):
        preload = {"LD_PRELOAD": LIBDIR / "libsct-intercept.so", "SCT_OUT": "json"}
        self.expect("serial", 0.625, self.linked("-lsct"), "serial", 2, timer="steps", **preload)

    def test_static_libsct(self):
        if not (LIBDIR / "libsct.a").exists():
            self.skipTest("built without the static libsct")
        program = self.linked(str(LIBDIR / "libsct.a"), *harness.setting("static_libs"))
        command = (program, "region", 2)
        self.expect_of_run("load_balance", 0.625, *command, timer="steps", monotonic=True)
        paths = [timer["path"] for timer in self.load()["timers"]]
        self.assertEqual(paths, [["(program)"], ["(program)", "steps"]])

    def test_linker_drops_libgomp(self):
        source = self.dir / "dropped.c"
        source.write_text(
            "#include <sct.h>\n#include <unistd.h>\nint main(void) {\n#pragma omp parallel\n"
            '{ sct_start(sct_timer("work")); usleep(1000); sct_stop(sct_timer("work")); }\n'
            "sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV); }\n"
        )
        libraries = ("-Wl,--as-needed", "-lsct-intercept", "-lsct", *MPI_LIBS)
        program = self.build(source, *TIMERS, *SHARED, *libraries)
        self.assertNotIn(b"libgomp.so", program.read_bytes())
        self.call(program, SCT_OUT="json")
        threads = [row["thread"] for row in self.load()["rows"] if row["path"][-1] == "work"]
        self.assertEqual(sorted(threads), [0, 1])

    def test_libraries_with_runtimes_of_their_own(self):
        first = self.build("openmp_results.c", "-shared", "-fPIC")
        runtime = Path(self.call("gcc", "-print-file-name=libgomp.so.1").stdout.strip())
        # As in a Python wheel, the second library has a renamed copy of the runtime.
        for name, original in (("second.so", first), ("libgomp.so.X", runtime)):
            renamed = original.read_bytes().replace(b"libgomp.so.1\0", b"libgomp.so.X\0")
            (self.dir / name).write_bytes(renamed)
        loader = foreign.build("gcc", "loader.c", "-ldl")
        self.assertEqual(self.sct("run", "-o", "sct-timings.json", loader, first).stdout, "right\n")
        self.assertEqual(self.timer(self.load(), "(program)")["efficiency"]["inputs"]["cpus"], 2)
        both = (loader, first, "./second.so")
        self.expect_unmeasured("several OpenMP runtimes", *both, LD_LIBRARY_PATH=self.dir)

    @unittest.skipIf(harness.setting("emulator"), "a preloaded sanitizer hides who starts threads")
    def test_static_libgomp_is_not_measured(self):
        program = self.build("openmp_losses.c", "-l:libgomp.a")
        self.expect_unmeasured("libgomp is linked statically", program, "region", 1)

    def test_wrong_link_order_is_not_measured(self):
        program = self.linked("-Wl,--no-as-needed", "-lgomp", "-lsct-intercept", "-lsct")
        done = self.call(program, "region", 1, SCT_OUT="summary")
        self.assertIn("before -lgomp", " ".join((done.stdout + done.stderr).split()))


@needs("cli", "intercept")
class Llvm(Constructs, Losses):
    compiler = "clang"

    def test_waiting_for_an_iteration_is_overhead(self):
        # libgomp spins there without a call, so make accuracy has its case.
        self.check("doacross", "overhead", 0.75)

    def test_disabled_tool_is_not_measured(self):
        program = self.build("openmp_losses.c")
        self.expect_unmeasured("OMP_TOOL", program, "region", 1, OMP_TOOL="disabled")

    def test_another_tool_keeps_working(self):
        program = self.build("openmp_losses.c")
        tool = foreign.build("clang", "openmp_tool.c", "-shared", "-fPIC")
        linked = self.build("openmp_losses.c", "-Wl,--no-as-needed", tool)
        for command, env in (linked, {}), (program, {"OMP_TOOL_LIBRARIES": tool}):
            with self.subTest(env=env):
                self.expect_unmeasured("other OMPT tools", command, "region", 1, **env)
                (self.dir / "tool-started").unlink()

    def test_code_from_gcc_counts_once(self):
        loaded = self.call("ldd", self.build("openmp_losses.c")).stdout.split()
        runtime = next(word for word in loaded if "/libomp" in word)
        shutil.copy(runtime, self.dir / "libgomp.so.1")
        program = foreign.build("gcc", "openmp_losses.c", needing=OPENMP)
        for case in ("barrier", "tasks"):
            with self.subTest(case):
                self.expect_of_run(
                    "load_balance", 0.625, program, case, 2, LD_LIBRARY_PATH=self.dir
                )


if __name__ == "__main__":
    harness.main()
