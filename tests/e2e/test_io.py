"""File I/O counts to the byte, in the timer that did it, and nothing else counts."""

from harness import SCT, Case, build, main, needs


@needs("intercept", "cli")
class FileIO(Case):
    def run_program(self, program, **variables):
        self.call(SCT, "run", "-o", "run.json", program, **variables)
        self.profile = self.load("run.json")

    def metrics(self, name):
        return self.timer(self.profile, name).get("metrics", {})

    def moved(self, name):
        return tuple(self.metrics(name).get(key, 0) for key in ("bytes_read", "bytes_written"))

    def check_known(self):
        self.assertEqual(self.moved("posix"), (74, 137))
        self.assertEqual(self.moved("stdio"), (51, 51))
        self.assertEqual(self.moved("numbers"), (20000, 40000))
        self.assertEqual(self.moved("reuse"), (0, 400))
        self.assertGreater(self.metrics("posix")["io_time"], 0)
        self.assertTrue((self.dir / "report.txt").read_text())
        for name in ("no files", "report"):
            self.assertEqual(self.moved(name), (0, 0))
        self.assertEqual(self.metrics("no files").get("io_time", 0), 0)

    def test_every_form_of_the_calls(self):
        for flags in ((), ("-O2", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64")):
            with self.subTest(flags):
                self.run_program(build("io_known.c", *flags))
                self.check_known()
                self.assertEqual(self.moved("handlers"), (0, (self.dir / "handled").stat().st_size))

    def test_a_call_that_another_tool_turns_into_another_counts_once(self):
        layer = build("io_layer.c", "-shared", "-fPIC", libs=())
        program = build("io_known.c")
        self.sct(
            *(
                "run",
                "-o",
                "run.json",
                "sh",
                "-c",
                f'LD_PRELOAD="$LD_PRELOAD:{layer}" exec {program}',
            )
        )
        self.profile = self.load("run.json")
        self.check_known()

    @needs("fortran")
    def test_fortran(self):
        self.run_program(build("io_known.f90", libs=()))
        self.assertEqual(self.moved("(program)"), (8000, 8000))


main()
