"""What libsct's names, its lookups and its start leave of the program's own."""

import ctypes.util
import shlex
import unittest
from pathlib import Path

import foreign
from guest import GuestCase
from harness import LIBDIR, SANITIZED, SCT, Case, build, have, launcher, main, needs, setting
from machine import build_job, scripted

CC = shlex.join(setting("cc"))
SHARED = ("-shared", "-fPIC")
ISO_C = ("-std=c11", "-fno-builtin", "-w")
# The harness names MPI on every link line, where it would take the place of the stubs.
NO_MPI = "-Wl,--as-needed"
ALWAYS = "-Wl,--no-as-needed"
OTHER_MPICC = "mpicc.mpich" if setting("mpi_name") == ["Open", "MPI"] else "mpicc.openmpi"
needs_shared = unittest.skipUnless((LIBDIR / "libsct.so").exists(), "libsct.a needs MPI linked")


def library(source, *flags, libs=(), **options):
    return build(source, *SHARED, *flags, libs=(*libs, NO_MPI), **options)


def namesakes(answer=42):
    return library("guests/namesakes/library.c", *ISO_C, f"-DANSWER={answer}")


def solver(answer=42):
    tail_calls = ("-O2", "-foptimize-sibling-calls")
    return library("guests/namesakes/solver.c", *ISO_C, *tail_calls, libs=(namesakes(answer),))


def host():
    return build("guests/namesakes.c", libs=(NO_MPI,))


@needs_shared
class Namesakes(GuestCase):
    def test_stubs_behind_another_library(self):
        """As a program on Ipopt has those of sequential MUMPS."""
        middle = foreign.build(CC, "guests/namesakes/real_openmp.c", *SHARED, ALWAYS, solver())
        self.compare("namesakes.c", solver(), libs=(ALWAYS, middle, NO_MPI))

    def test_plugins_with_stubs_of_their_own(self):
        self.compare("namesakes.c", solver(), solver(43), solver(), libs=(NO_MPI,))
        self.compare("namesakes.c", "keep", solver(), solver(43), solver(), libs=(NO_MPI,))

    @needs("openmp")
    def test_an_openmp_plugin_is_unloaded(self):
        plugin = library("guests/namesakes/real_openmp.c", openmp=True)
        idle = library("guests/namesakes/real_openmp.c", "-DIDLE", openmp=True)
        # The first plugin stays, as a runtime does not survive being unloaded.
        self.compare("namesakes.c", "keep", idle, "unload", plugin, plugin, libs=(NO_MPI,))

    def test_probes_find_only_what_the_program_has(self):
        self.compare("probes.c", flags=("-fPIC",), libs=(NO_MPI,))
        self.compare("namesakes.c", library("guests/namesakes/optional_mpi.c"), libs=(NO_MPI,))

    def test_a_probe_in_a_library_that_a_plugin_needs(self):
        needed = library("guests/namesakes/optional_mpi.c")
        plugin = library("guests/namesakes/real_openmp.c", "-Dsolve=other", libs=(ALWAYS, needed))
        self.compare("namesakes.c", plugin, libs=(NO_MPI,))


@needs("cli", "intercept")
class Summaries(Case):
    def measure(self, *command, **options):
        """The output must be as alone. Returns the profile."""
        alone = self.call(*command, **options)
        self.done = self.sct("run", "-o", "run.json", *command, **options)
        self.assertEqual(sorted(self.done.stdout.splitlines()), sorted(alone.stdout.splitlines()))
        return self.load("run.json")

    def outputs_of_two_ranks(self, name, *command):
        """Each has a file, as MPICH unbuffers stdout, so that the ranks' lines would mix."""
        self.call("sh", "-c", 'exec "$@" >"$0.$$"', name, *command, ranks=2)
        return [file.read_text() for file in self.dir.glob(f"{name}.*")]

    def assert_not_measured(self, why):
        self.assertRegex(" ".join(self.done.stderr.split()), f"not measured.*{why}")

    def test_a_program_on_namesakes_is_an_ordinary_serial_one(self):
        libs = (ALWAYS, solver(), namesakes(), NO_MPI)
        profile = self.measure(build("guests/namesakes.c", "-DLINKED", libs=libs))
        self.assertIn("debug: start 3 0.5\nline 42 6 525\n", self.done.stdout)
        self.assertFalse(profile["run"].get("unobserved"))
        self.assertFalse(self.timer(profile, "(program)").get("operations"))
        self.assertNotIn("MPI", self.done.stderr)

    def test_a_constructor_waits_for_a_thread_that_makes_the_first_calls(self):
        """With libgomp, as LLVM's runtime itself waits for the loader."""
        source, flags = "guests/namesakes/busy_constructor.c", ("-fopenmp",)
        plugins = [foreign.build("gcc", source, *SHARED, needing=flags)]
        if have("mpi"):
            plugins.append(library(source, "-DWITH_MPI"))
        for plugin in plugins:
            self.measure(host(), "keep", plugin, timeout=30)

    @needs("mpi")
    def test_a_plugin_brings_mpi_beside_one_with_stubs(self):
        real = library("guests/namesakes/real_mpi.c")
        command = (host(), "keep", solver(), real, solver(), real)
        alone = self.outputs_of_two_ranks("alone", *command)
        self.assertEqual([output.count("solved 2\n") for output in alone], [2, 2])
        measured = self.outputs_of_two_ranks("measured", SCT, "run", "-o", "run.json", *command)
        self.assertEqual(measured, alone)
        program = self.timer(self.load("run.json"), "(program)")
        calls = {each["name"]: each["calls"] for each in program["operations"]}
        self.assertEqual((program["ranks"], calls), (2, {"MPI_Allreduce": 4}))
        self.assertIsNotNone(program["efficiency"]["parallel"])

    @needs("mpi")
    @unittest.skipIf(setting("emulator"), "needs the machine's own compilers")
    def test_a_plugin_brings_another_mpi(self):
        plugin = foreign.build(OTHER_MPICC, "guests/namesakes/real_mpi.c", *SHARED)
        self.measure(host(), "keep", plugin)
        self.assertEqual(self.done.stdout, "solved 1\n")
        self.assert_not_measured("sct was built for")

    @needs("mpi")
    def test_mpi_inside_the_executable(self):
        """A stand-in: the name of Open MPI's file of messages."""
        program = foreign.build(CC, "run_plain.c", self.marker())
        self.measure(program, ranks=1)
        self.assert_not_measured("MPI is linked statically")
        self.measure(foreign.build(CC, "run_plain.c"), ranks=1)
        self.assertNotIn("statically", self.done.stderr)

    def marker(self):
        (self.dir / "marker.c").write_text('const char *text = "help-mpi-runtime.txt";\n')
        return self.dir / "marker.c"

    @unittest.skipIf(SANITIZED, "a sanitizer does not know these threads")
    def test_threads_of_c11_are_counted(self):
        program = foreign.build(CC, "c11_threads.c")
        run = ("run", "-e", "perf::TASK-CLOCK", "-o", "run.json", program)
        self.assertEqual(self.sct(*run, under=scripted()).stdout, "-7 8\n")
        counters = self.timer(self.load("run.json"), "(program)")["counters"]
        self.assertEqual(counters["perf::TASK-CLOCK"], 0.2e9)

    def test_a_vendors_openmp_is_known_by_its_entry_points(self):
        source, flags = "guests/namesakes.c", ("-fopenmp",)
        program = foreign.build("clang", source, needing=flags)
        loaded = self.call("ldd", program).stdout.split()
        runtime = Path(next(word for word in loaded if "/libomp" in word))
        soname = loaded[loaded.index(str(runtime)) - 2].encode()
        renamed = soname.replace(b"libomp", b"libven")
        for original, copy in (runtime, renamed.decode()), (program, "program"):
            (self.dir / copy).write_bytes(original.read_bytes().replace(soname, renamed))
        (self.dir / "program").chmod(0o700)
        threads = []
        for command in program, self.dir / "program":
            run = ("run", "-o", "run.json", command)
            self.sct(*run, LD_LIBRARY_PATH=self.dir)
            threads.append(self.load("run.json")["processes"][0]["threads"])
        self.assertEqual(threads, [2, 2])


class LoaderErrors(GuestCase):
    def test_an_error_stays_and_none_is_added(self):
        for way in "pending", "held", "none":
            self.compare("loader_errors.c", way, openmp=have("openmp"))

    @needs("mpi")
    def test_across_the_first_mpi_calls(self):
        self.compare("loader_errors.c", "pending", ranks=2)


@needs("cli", "intercept")
@unittest.skipIf(setting("emulator"), "the tool would be preloaded into the emulator")
class PreloadedProfiler(Case):
    def test_it_starts_only_in_the_program(self):
        command = ("env", f"LD_PRELOAD={library('eager_tool.c')}")
        sct = LIBDIR / "sct" if (LIBDIR / "sct").exists() else SCT
        program = foreign.build(CC, "run_plain.c")
        alone = self.call(*command, program)
        self.assertEqual(self.call(*command, sct, "run", program).stdout, alone.stdout)

    def test_gperftools(self):
        profiler = ctypes.util.find_library("profiler")
        if not profiler:
            self.skipTest("gperftools is not installed")
        command = ("env", f"LD_PRELOAD={profiler}", "CPUPROFILE=samples")
        done = self.call(*command, SCT, "run", foreign.build(CC, "run_plain.c"), "threads")
        self.assertIn("SCT summary", done.stderr)
        self.assertEqual([path.name for path in self.dir.iterdir()], ["samples"])


@needs("mpi", "cli", "intercept")
class SharedNameService(Case):
    def job(self, *measured, flags=(), **env):
        """Runs a rank for each argument. Returns the ranks in rank 0's report."""
        tools = f"{library('poor_launcher.c')}:{library('shared_names.c', *flags)}"
        preload = ("sh", "-c", 'export LD_PRELOAD="$LD_PRELOAD:$0" && exec "$@"', tools)
        program, run = build_job("ending.c", libs=()), (*preload, SCT, "run", "-o", "run.json")
        words = [word for each in measured for word in (":", "-n", 1, *run * each, program)]
        done = self.call(*launcher(1), *words[3:], under=scripted(), timeout=40, **env)
        self.assertEqual(done.stdout, "disturbed 0 times\n" * len(measured), done.stderr)
        return [process["rank"] for process in self.load("run.json")["processes"]]

    def test_a_job_does_not_see_the_names_of_another(self):
        self.assertEqual(self.job(True, True), [0, 1])
        self.assertEqual(self.job(True, False), [0])
        self.assertEqual(self.job(True, True), [0, 1])

    def test_with_no_name_for_the_job_there_is_no_roll_call(self):
        self.assertEqual(self.job(True, True, flags=("-DNO_JOB_ID",)), [0, 1])
        self.assertEqual(list(self.dir.glob("sct-*")), [])

    def test_no_rank_waits_for_ever_for_one_that_missed_the_answer(self):
        self.assertEqual(self.job(True, True, LOSE="down"), [0])


main()
