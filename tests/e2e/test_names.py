"""Names and source lines for code, as the helper sct-names finds them."""

import re
import shutil
import socket
import struct
import subprocess
import unittest

from harness import BUILD, PROGRAMS, Case, main, needs, runnable, setting
from machine import scripted

HELPER = BUILD / "src/sct-names"
VERSION = re.search(r'PACKAGE_VERSION "(.*)"', (BUILD / "src/config.h").read_text())[1]
# As in src/naming/protocol.h and src/profile/details.h.
QUESTION, ANSWER = struct.Struct("QQi132s4096s"), struct.Struct("iiQii512s1024s256s")
FUNCTION, CALL_SITE, REGION, KERNEL = range(4)
GONE, CHANGED = 1, 2
NOTHING = ("", "", 0)


def line_of(source, text):
    lines = (PROGRAMS / "names" / source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


class Names(Case):
    def setUp(self):
        super().setUp()
        self.socket, theirs = socket.socketpair()
        with theirs:
            helper = subprocess.Popen([*runnable(HELPER), VERSION], stdin=theirs)
        self.addCleanup(lambda: self.assertEqual(helper.wait(60), 0))
        self.addCleanup(self.socket.close)
        self.assertEqual(self.socket.recv(1), b"\0")

    def ask(self, kind, subject, offset=0, hot=0, build_id=""):
        """The name, the file without its folder, and the line."""
        self.socket.sendall(
            QUESTION.pack(offset, hot, kind, build_id.encode(), str(subject).encode())
        )
        answer = self.socket.recv(ANSWER.size, socket.MSG_WAITALL)
        self.outcome, line, _, _, _, *texts, _ = ANSWER.unpack(answer)
        name, file = (text.partition(b"\0")[0].decode() for text in texts)
        return name, file.rpartition("/")[2], line


class Symbols(Names):
    def assert_names(self, expected):
        self.assertEqual({symbol: self.ask(KERNEL, symbol)[0] for symbol in expected}, expected)

    def test_fortran_and_compilers_suffixes(self):
        self.assert_names(
            {
                "__ocean_MOD_step._omp_fn.0": "ocean::step",
                "ocean_mp_step_": "ocean::step",
                "_QMoceanPstep": "ocean::step",
                "_QMoceanFstepPinner": "ocean::step::inner",
                "MAIN__": "MAIN",
                "solve.constprop.0.isra.0": "solve",
                "solve.part.0": "solve",
                "solve.cold": "solve",
                "solve [clone .cold]": "solve",
                "main.omp_outlined": "main",
                "memcpy@@GLIBC_2.14": "memcpy",
            }
        )

    def test_what_is_not_understood_stays(self):
        symbols = ["", "f", "_Z", "_Znot", "_Q", "__MOD_", "s_mp_add", "main.run", ".omp_outlined."]
        self.assert_names({symbol: symbol for symbol in symbols})

    @unittest.skipUnless(shutil.which("g++"), "there is no g++, and so perhaps no C++ runtime")
    @unittest.skipIf(setting("emulator"), "the emulated machine has no C++ runtime")
    def test_cxx_loses_parameters_and_return_type(self):
        self.assert_names(
            {
                "_ZN9LAMMPS_NS9PairLJCut7computeEii.cold": "LAMMPS_NS::PairLJCut::compute",
                "_Z4axpyIdLi4EEvPT_j": "axpy<double, 4>",
                "_Z3getIjESt6vectorIT_SaIS1_EEv": "get<unsigned int>",
                "_ZN12_GLOBAL__N_14workEv": "work",
                "_ZNK1AclEi": "A::operator()",
                "_ZNK1AltERKS_": "A::operator<",
                "_ZlsIiEvR1AT_": "operator<< <int>",
                "_ZNK1AcvjEv": "A::operator unsigned int",
                "_Znwm": "operator new",
                "_Z4nameB5cxx11v": "name",
                "_ZZNK1A3runEvENKUliE_clEi": "A::run::{lambda(int)#1}::operator()",
                "_Z3runI4WrapI120" + "x" * 120 + "EEvv": "run<Wrap<...> >",
            }
        )


@needs("elfutils")
@unittest.skipIf(setting("emulator"), "binutils cannot read another machine's programs")
class Objects(Names):
    def compile(self, source, *flags, compiler=None):
        self.program = self.dir / "program"
        compiler = compiler or setting("cc")
        self.call(*compiler, "-O1", *flags, PROGRAMS / "names" / source, "-o", self.program)
        symbols = re.findall(r"^(\w+) [tTW] (.*)", self.call("nm", self.program).stdout, re.M)
        self.symbols = {name: int(offset, 16) for offset, name in symbols}

    def compile_places(self, *flags):
        self.compile("places.c", *flags)
        marks = map(str.split, self.call(self.program).stdout.splitlines())
        self.marks = {name: (int(line), int(offset)) for name, line, offset in marks}

    def start_of(self, pattern):
        return next(at for name, at in self.symbols.items() if re.search(pattern, name))

    def site(self, name, **options):
        return self.ask(CALL_SITE, self.program, self.marks[name][1], **options)

    def assert_all_sites(self):
        for name in ("exported", "inlined", "hidden"):
            self.assertEqual(self.site(name), (name, "places.c", self.marks[name][0]))

    def test_a_call_site_is_in_the_innermost_inlined_function(self):
        self.compile_places("-g")
        self.assert_all_sites()

    def test_a_program_at_a_fixed_address(self):
        self.compile_places("-g", "-no-pie")
        self.assert_all_sites()

    def test_a_function_keeps_its_name_and_has_the_line_of_its_hot_spot(self):
        self.compile_places("-g")
        line, hot = self.marks["inlined"]
        found = self.ask(FUNCTION, self.program, self.symbols["exported"], hot)
        self.assertEqual(found, ("exported", "places.c", line))

    def test_without_debug_information_there_are_names_but_no_lines(self):
        self.compile_places("-g0")
        self.assertEqual(self.site("hidden"), ("hidden", "", 0))
        self.assertEqual(self.site("inlined"), ("exported", "", 0))

    def test_a_stripped_object_lends_no_exported_name_to_other_code(self):
        self.compile_places("-g", "-rdynamic")
        self.call("strip", self.program)
        self.assertEqual(self.site("exported"), ("exported", "", 0))
        self.assertEqual(self.site("hidden"), NOTHING)

    def test_a_debug_link_is_followed(self):
        self.compile_places("-g")
        self.call("objcopy", "--only-keep-debug", "program", "apart.debug")
        self.call("objcopy", "--strip-all", "--add-gnu-debuglink=apart.debug", "program")
        self.assert_all_sites()

    def test_another_build_is_not_read(self):
        self.compile_places("-g", "-Wl,--build-id=0x0123456789abcdef")
        self.assertEqual(self.site("hidden", build_id="0123456789abcdef")[0], "hidden")
        self.assertEqual(self.site("hidden", build_id="0123456789abcdee"), NOTHING)
        self.assertEqual(self.outcome, CHANGED)

    def test_what_is_no_object(self):
        (self.dir / "text").write_text("no program")
        self.call("mkfifo", "pipe")
        for name in ("missing", "text", "pipe", "."):
            self.assertEqual(self.ask(FUNCTION, self.dir / name, 4096), NOTHING)
            self.assertEqual(self.outcome, GONE)

    def assert_cxx_region(self, compiler):
        if not shutil.which(compiler):
            self.skipTest(f"there is no {compiler}")
        flags = ("-g", "-fopenmp", "-fPIC", "-c")
        # Compiled where it lies, as most code is. Clang then numbers the file 0.
        shutil.copy(PROGRAMS / "names/classes.cpp", self.dir)
        self.call(compiler, "-O1", *flags, "classes.cpp", "-o", "classes.o")
        # As a library, which needs no OpenMP runtime to link.
        self.compile(self.dir / "classes.o", "-shared")
        found = self.ask(REGION, self.program, self.start_of("omp_fn|omp_outlined"))
        line = line_of("classes.cpp", "#pragma omp")
        self.assertEqual(found, ("md::Pair<2>::compute", "classes.cpp", line))

    def test_a_region_of_gcc_has_its_function_and_the_line_of_its_directive(self):
        self.assert_cxx_region("g++")

    def test_a_region_of_clang_too(self):
        self.assert_cxx_region("clang++")

    @needs("fortran")
    def test_fortran(self):
        self.compile("modules.f90", "-g", "-O0", compiler=setting("fc"))
        for symbol, name in (("step", "ocean::step"), ("solve", "solve"), ("MAIN|QQmain", "model")):
            found = self.ask(FUNCTION, self.program, self.start_of(symbol))
            self.assertEqual(found[:2], (name, "modules.f90"))


@needs("elfutils", "cli", "intercept")
@unittest.skipIf(setting("emulator"), "an emulated program cannot start the helper")
class Reports(Case):
    def compile(self, *flags):
        source = PROGRAMS / "names/spin.c"
        self.call(*setting("cc"), "-O1", "-Wl,--build-id", *flags, source, "-o", "model", "-ldl")

    def summary(self, *options):
        done = self.sct("run", *options, "./model", under=scripted(), SCT_SAMPLE=1)
        return " ".join(done.stderr.split())

    def test_a_profile_keeps_its_names_but_snapshots_need_the_same_build(self):
        self.compile("-g")
        named = r"kernel \(work\.h:\d+\), inlined into spin \(spin\.c:4\)"
        self.assertRegex(self.summary("-o", "run.json", "--snapshots=saved"), named)
        self.assertRegex(self.sct("report", "saved").stdout, named)
        self.compile("-g", "-O0")
        self.assertRegex(self.sct("report", "run.json").stdout, named)
        later = " ".join(self.sct("report", "saved").stdout.split())
        self.assertIn("model+0x", later)
        self.assertIn("model has changed since the run began", later)

    def test_a_stripped_program_gets_offsets_and_a_hint(self):
        self.compile("-s")
        summary = self.summary()
        self.assertIn("model+0x", summary)
        self.assertIn("model is stripped", summary)


if __name__ == "__main__":
    main()
