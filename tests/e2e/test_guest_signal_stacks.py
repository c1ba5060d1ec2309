"""A program's handlers run on the stacks that they have alone, and samples leave those alone."""

import shutil
import unittest

from guest import GuestCase
from harness import ENV, PROGRAMS, SANITIZED, SCT, build, main, needs, setting
from test_sampling import can_sample

SOURCE = "signal_stacks.c"
# A sanitizer adds calls, which a full stack has no room to bind.
FLAGS = ("-Wl,-z,now",) if SANITIZED else ("-D_FORTIFY_SOURCE=2",)
# These programs set their own stacks. UCX, which comes with MPICH, would set one before they start.
ENV["UCX_HANDLE_ERRORS"] = "none"


class SignalStacks(GuestCase):
    def test_handlers(self):
        self.compare(SOURCE, "handlers", flags=FLAGS)

    @unittest.skipIf(SANITIZED, "the sanitizers do not follow swapcontext")
    def test_coroutines_that_a_handler_preempts(self):
        self.compare(SOURCE, "preemption")
        self.compare(SOURCE, "migration")

    def test_masks_of_handlers_that_end_a_wait(self):
        self.compare("signal_state.c", "waits")

    @unittest.skipIf(SANITIZED, "the sanitizers keep handlers in memory that vfork shares")
    def test_a_vfork_child_changes_nothing_for_its_parent(self):
        self.compare("signal_state.c", "vfork")

    @unittest.skipIf(SANITIZED, "the sanitizers hide their handlers from only some calls")
    def test_every_way_to_ask_shows_what_the_program_has_set(self):
        self.compare("signal_state.c", "questions")

    def test_a_library_that_is_loaded_later(self):
        plugin = build(f"guests/{SOURCE}", "-DPLUGIN", "-shared", "-fPIC", libs=())
        self.compare(SOURCE, "plugin", plugin)

    @needs("cli", "intercept")
    @can_sample
    def test_stacks_that_only_the_kernel_can_keep(self):
        for way in ("disarming", "direct"):
            self.compare(SOURCE, way)
            done = self.sct("run", build(f"guests/{SOURCE}", libs=()), way, SCT_SAMPLE=1)
            self.assertIn("Some threads are not sampled", done.stderr)

    @needs("cli", "intercept")
    @can_sample
    def test_a_thread_with_a_stack_of_its_own_is_sampled(self):
        done = self.sct("run", build(f"guests/{SOURCE}", *FLAGS, libs=()), "handlers", SCT_SAMPLE=1)
        self.assertNotIn("threads are not sampled", done.stderr)

    @needs("cli", "intercept")
    @can_sample
    @unittest.skipIf(SANITIZED, "the sanitizers have handlers of their own in between")
    def test_a_sample_on_top_of_a_handler_counts_for_the_code_below(self):
        program = build("guests/signal_state.c", libs=())
        for flags in (), ("onstack",):
            self.sct("run", "-o", "run.json", program, "together", *flags, SCT_SAMPLE=1)
            functions = self.timer(self.load("run.json"), "(program)")["functions"]
            sampled = [function for function in functions if function["object"]]
            hottest = max(sampled, key=lambda function: function["time"]["max"])
            self.assertIn("libc.so", hottest["object"])

    @needs("cli", "intercept")
    @unittest.skipIf(
        not shutil.which("valgrind") or setting("emulator") or SANITIZED, "needs native Valgrind"
    )
    def test_valgrind_finds_no_moved_frame(self):
        program = build(f"guests/{SOURCE}", libs=())
        done = self.call("valgrind", "--trace-children=yes", SCT, "run", program, "simple")
        self.assertIn("below its caller: 1", done.stdout)
        self.assertNotIn("Invalid write", done.stderr)

    @needs("cli", "intercept")
    @unittest.skipIf(not shutil.which("go") or setting("emulator") or SANITIZED, "needs native Go")
    def test_go(self):
        source = PROGRAMS / "guests/preempted.go"
        self.call("go", "build", "-o", "program", source, GOCACHE=self.dir / "cache", timeout=300)
        alone = self.call("./program").stdout
        self.assertIn("nil pointer", alone)
        self.assertEqual(self.call(SCT, "run", "./program").stdout, alone)

        # The library exports nothing that tells of Go.
        (self.dir / "exports").write_text("{ global: Work; local: *; };")
        library = self.dir / "library.so"
        self.call(
            *("go", "build", "-buildmode=c-shared", "-o", library, "-ldflags"),
            *(f"-s -extldflags=-Wl,--version-script={self.dir}/exports", source),
            GOCACHE=self.dir / "cache",
            timeout=300,
        )
        for way, loses_samples in ("go", False), ("go with stacks", True):
            self.compare(SOURCE, way, library)
            done = self.sct("run", build(f"guests/{SOURCE}", libs=()), way, library, SCT_SAMPLE=1)
            self.assertEqual("Some threads are not sampled" in done.stderr, loses_samples)


main()
