"""Call stacks, and what the report makes of them, for programs in scripted time."""

import json
import re
import shutil
import subprocess
import time

from browser import PageCase
from harness import ENV, PROGRAMS, SCT, Case, build, main, needs, setting
from machine import build_job, exact, scripted
from test_cube import Cube
from test_sampling import can_sample

AS_WRITTEN = ("-g", "-O1", "-fno-optimize-sibling-calls")


def line_of(text):
    lines = (PROGRAMS / "stacks.c").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


class Stacks(Case):
    def run_case(self, case, library="libopenblas.so", ranks=0, openmp=False, output="run.json"):
        built = build("stacks_library.c", "-O2", "-shared", "-fPIC", libs=())
        shutil.copy(built, self.dir / library)
        libs = ("-lsct", self.dir / library)
        flags = ("-g", "-O2") if case == "tail" else AS_WRITTEN
        if ranks:
            program = build_job("stacks.c", "-DWITH_MPI", *flags, libs=libs)
        else:
            program = build("stacks.c", *AS_WRITTEN, openmp=openmp, libs=libs)
        command = ("run", "-o", output, "--snapshots=saved", program, case)
        self.text = self.sct(*command, ranks=ranks, under=scripted(), SCT_SAMPLE=1).stderr
        self.words = " ".join(self.text.split())

    def folded(self, *arguments):
        """Milliseconds, without the start of the process and the helpers of work.h."""
        lines = self.sct("report", *(arguments or ["run.json"]), "--format", "folded").stdout
        stacks = {}
        for stack, microseconds in re.findall(r"(?m)^(.*) (\d+)$", lines):
            self.assertNotIn("cut stack", stack)
            stack = re.sub(r";_start;.*?;main\b|;(compute|wait_until_running|kernel)\b", "", stack)
            stack = stack.removeprefix("(program);")
            stacks[stack] = stacks.get(stack, 0) + int(microseconds) / 1000
        return stacks


@can_sample
@needs("cli", "intercept", "elfutils")
class Reports(Stacks):
    def test_a_function_stands_under_each_caller(self):
        self.run_case("callers")
        expected = {f"callers;physics;{name}": 160 for name in ("cloud", "rain", "flux")}
        expected |= {"callers;dynamics;flux": 80, "callers;dynamics": 40}
        self.assertEqual(self.folded(), expected)
        self.assertEqual(self.folded("saved"), expected)
        functions = self.timer(exact(self.load("run.json")), "(program)")["functions"]
        self.assertEqual((functions[0]["name"], functions[0]["time"]["max"]), ("flux", 0.24))

    def test_the_hot_path_and_the_summary_pass_over_main(self):
        self.run_case("callers")
        self.assertRegex(
            self.words,
            r"work is physics \(stacks.c:\d+\) with its callees: 480 ms, 80.0% of the run. "
            r"Its longest callee is .*cloud",
        )
        self.assertRegex(self.text, r"\(program\) .*\n  callers .*\n    physics .* 80.0% +480 ms")
        self.assertRegex(
            self.sct("report", "--all", "run.json").stdout, r"\n  main .*\n    callers"
        )

    def test_the_largest_work_may_be_inlined_or_have_many_callers(self):
        self.run_case("inlined")
        self.assertRegex(self.words, r"work is [^:]*:\d+\)[^%]* 160 ms, 44.4%")
        self.run_case("scattered", output="second.json")
        self.assertRegex(self.words, r"work is flux \S+ 240 ms, 66.7%")

    def test_recursion_folds(self):
        self.run_case("recursion")
        self.assertEqual(self.folded(), {"recurse;flux": 200})

    def test_stacks_stand_under_their_timer(self):
        self.run_case("timed")
        self.assertEqual(self.folded(), {"step;timed;dynamics;flux": 80, "step;timed;dynamics": 40})

    @needs("openmp")
    def test_a_worker_continues_the_stack_that_opened_its_region(self):
        self.run_case("region", openmp=True)
        ((stack, milliseconds),) = self.folded().items()
        self.assertRegex(stack, r"^(region;)+cloud$")
        self.assertEqual(milliseconds, 200)

    def test_a_library_is_charged_to_the_line_that_calls_it(self):
        self.run_case("library")
        place = f"(stacks.c:{line_of('the product')})"
        self.assertIn(f"work is dgemm_, from multiply {place}: 360 ms, 90.0%", self.words)
        self.assertIn(f" dgemm_ {place} 90.0% 360 ms", self.words)
        self.assertNotIn("inner_kernel", self.text)
        self.assertIn("Samples by library: 90.0% libopenblas.so, 10.0% stacks.", self.words)

    def test_a_comparison_has_stacks_and_libraries(self):
        self.run_case("library", "libblas.so", output="old.json")
        self.run_case("library", output="new.json")
        diff = self.sct("diff", "old.json", "new.json").stdout
        self.assertRegex(diff, r"\nlibblas.so +360 ms +0 s .* gone\n")
        self.assertRegex(diff, r"\nlibopenblas.so +0 s +360 ms .* new\n")
        slower = self.load("new.json")
        for frame in self.timer(slower, "(program)")["stacks"]:
            frame["time"] = {"mean": frame["time"]["mean"] + 0.2 * (frame["samples"] > 10)}
        (self.dir / "slower.json").write_text(json.dumps(slower))
        diff = self.sct("diff", "new.json", "slower.json").stdout
        self.assertRegex(diff, r"\nmultiply > dgemm_ +360 ms +560 ms .* slower\n")
        self.assertNotIn("main > multiply", diff)

    def test_an_output_library_is_io(self):
        self.run_case("output", "libhdf5.so")
        self.assertRegex(
            self.words,
            r"File I/O costs 380 ms, 63.3% of the run. Of that, 100.0% is computing in libhdf5.so. "
            r"The largest part is in write_field \(stacks.c:\d+\), which does little else and "
            r"takes 400 ms, 66.7% of the run. The largest piece of work is .*flux",
        )
        self.assertIn("36.7% computing, 63.3% file I/O", self.words)

    @needs("mpi")
    def test_output_on_one_rank_is_no_imbalance(self):
        self.run_case("output", "libhdf5.so", ranks=2)
        losses = {loss["cause"]: loss for loss in exact(self.load("run.json"))["diagnosis"]}
        self.assertEqual((losses["io"]["seconds"], losses["io"]["ranks"]), (0.4, [0]))
        self.assertNotIn("imbalance", losses)

    @needs("mpi")
    def test_calls_of_one_site_are_told_apart_by_their_callers(self):
        self.run_case("uneven", ranks=2)
        stacks = self.folded()
        waits = [stacks[f"uneven;{name};sum_up;MPI_Allreduce"] for name in ("residual", "energy")]
        self.assertEqual(exact(sum(waits)), 640)
        # The stack of a short call stands for up to 2 ms of its site's time.
        self.assertAlmostEqual(waits[0], 600, delta=2)
        self.assertRegex(self.words, r"Imbalance in physics \(stacks.c:\d+\) costs")
        self.assertRegex(self.text, r" physics .* 420 ms +720 ms .* 71% +1\n")
        self.assertEqual(self.folded("saved", "--ranks", "1")["uneven;physics;rain"], 240)

    @needs("mpi")
    def test_functions_that_end_in_a_jump_to_mpi_or_to_a_file_call(self):
        self.run_case("tail", ranks=2)
        stacks = self.folded()
        self.assertEqual(stacks["step_and_flush;flux"], 400)
        self.assertEqual(stacks["barrier;MPI_Barrier"], 100)

    def test_cube(self):
        self.run_case("callers")
        self.sct("report", "run.json", "-o", "run.cubex")
        cube = Cube((self.dir / "run.cubex").read_bytes())
        physics = [f"stack: {name}" for name in ("main", "callers", "physics")]
        self.assertEqual(cube.at("stack_time", *physics), [0])
        self.assertEqual(exact(cube.inclusive("stack_time", *physics)), [0.48])

    def test_long_names_keep_their_file_and_line(self):
        self.run_case("callers")
        profile = self.load("run.json")
        for file in ("halo.F90", "exchange_of_all_the_halos_" * 2 + ".F90"):
            for frame in self.timer(profile, "(program)")["stacks"]:
                if frame.get("name") == "physics":
                    frame |= {"name": "mo_halo::set_" + "x" * 90, "file": file, "line": 437}
                    (self.dir / "long.json").write_text(json.dumps(profile))
                    frame["name"] = "physics"
            lines = self.sct("report", "long.json").stdout.splitlines()
            self.assertRegex("\n".join(lines), rf"\n    set_\S+ \({file}:437\)\s+80.0%")
            self.assertLessEqual(max(map(len, lines)), 100)

    def test_a_profile_with_a_frame_before_its_parent_is_refused(self):
        self.run_case("callers")
        profile = self.load("run.json")
        self.timer(profile, "(program)")["stacks"][1]["parent"] = 1
        (self.dir / "bad.json").write_text(json.dumps(profile))
        self.assertIn('after its "parent"', self.sct("report", "bad.json", status=2).stderr)


@can_sample
@needs("cli", "intercept", "elfutils")
class Page(PageCase, Stacks):
    def test_the_callers_of_a_chosen_function(self):
        self.run_case("callers", output="run.html")
        self.show("run.html")
        self.assertEqual(self.page.table("callers"), {})
        self.page.click(".frame", "flux")
        shares = self.page.column("callers", "Share")
        self.assertEqual(
            {re.sub(r" \(.*?\)", "", chain): share for chain, share in shares.items()},
            {"physics ‹ callers ‹ main": "26.7%", "dynamics ‹ callers ‹ main": "13.3%"},
        )


@can_sample
@needs("cli", "intercept", "elfutils")
class Names(Stacks):
    def compile(self, *arguments):
        self.call(*setting("cc"), *AS_WRITTEN, "-Wl,--build-id", "-w", *arguments)

    def modules(self, *flags):
        source = (PROGRAMS / "names/awkward.c").read_text()
        for name in ("ocean", "ice", "model"):
            (self.dir / f"{name}.c").write_text(source.replace("../../..", str(PROGRAMS / "../..")))
        for name in ("ocean", "ice"):
            self.compile(*flags, f"-DMODULE={name}", f"{name}.c", "-o", f"{name}.o")

    def functions(self, *command):
        self.sct("run", "-o", "run.json", *command, under=scripted(), SCT_SAMPLE=1)
        functions = self.timer(exact(self.load("run.json")), "(program)")["functions"]
        (self.dir / "run.json").unlink()
        return [(function["name"], function["time"]["max"]) for function in functions]

    def test_namesakes_and_a_start_through_the_loader(self):
        self.modules("-c")
        self.compile("model.c", "ocean.o", "ice.o", "-o", "model", "-ldl")
        loader = re.search(r"/\S*/ld-\S+", self.call("ldd", "model").stdout)[0]
        for command in (("./model",), (loader, "./model")):
            self.assertEqual(self.functions(*command), [("update", 0.12), ("update", 0.08)])

    def test_libraries_with_relative_paths_in_a_program_that_changes_directory(self):
        self.modules("-shared", "-fPIC")
        self.compile("model.c", "./ocean.o", "./ice.o", "-o", "model", "-ldl")
        self.assertEqual(self.functions("./model", "/"), [("update", 0.12), ("update", 0.08)])

    def stacks_of_endless(self, *arguments, wanted):
        self.compile(PROGRAMS / "names/endless.c", "-o", "endless")
        command = [SCT, "run", "--snapshots=saved", "./endless", *arguments]
        variables = {"SCT_SAMPLE": "1", "SCT_SNAPSHOT_INTERVAL": "0.05"}
        job = subprocess.Popen(command, env=ENV | variables, cwd=self.dir)
        self.addCleanup(job.wait)
        self.addCleanup(job.kill)
        deadline, stacks = time.monotonic() + 60, ""
        while not re.search(wanted, stacks):
            self.assertLess(time.monotonic(), deadline, stacks)
            stacks = self.sct("report", "-f", "folded", "saved", status=None).stdout
        return stacks

    def test_code_without_unwind_tables(self):
        self.assertNotIn("never_called", self.stacks_of_endless(wanted=r";main;bare_kernel \d"))

    def test_the_kernels_library(self):
        self.stacks_of_endless("clock", wanted=r";main;(\w*clock_gettime;)+clock_gettime \d")


if __name__ == "__main__":
    main()
