"""The shared libraries export their checked-in lists, and load only what they may."""

import fnmatch
import re
import unittest

from harness import LIBDIR, SOURCE, Case, have, main, needs


def listed(list_file):
    return set(re.findall(r"^[^#\s]+", (SOURCE / list_file).read_text(), re.M))


@unittest.skipUnless((LIBDIR / "libsct.so").exists(), "built without shared libraries")
class Exports(Case):
    def exported(self, library):
        lines = self.call("nm", "-D", "--defined-only", library).stdout.splitlines()
        return {line.split()[-1] for line in lines}

    def assert_exports(self, library, list_file):
        """A name of the list must be there. A pattern may match nothing in this configuration."""
        found, allowed = self.exported(library), listed(list_file)
        matched = {name for pattern in allowed for name in fnmatch.filter(found, pattern)}
        self.assertEqual(found - matched, set())
        self.assertEqual({name for name in allowed if "*" not in name} - found, set())

    def test_libsct(self):
        self.assert_exports(LIBDIR / "libsct.so.1", "src/api/libsct.exports")

    @needs("fakelib")
    def test_the_library_that_does_nothing_has_the_same_interface(self):
        fake = LIBDIR.parent / "api/nosct/.libs/libsct.so.1"
        self.assertEqual(self.exported(fake), self.exported(LIBDIR / "libsct.so.1"))

    @needs("intercept")
    def test_libsct_intercept(self):
        self.assert_exports(
            LIBDIR / "libsct-intercept.so", "src/intercept/libsct-intercept.exports"
        )

    def test_the_list_is_the_header(self):
        header = (SOURCE / "include/sct.h").read_text()
        declared = set(
            re.findall(r"^(?:SCT_DIRECT_ )?(?:void|int|double) (sct_\w+)\(", header, re.M)
        )
        names = {name for name in listed("src/api/libsct.exports") if "*" not in name}
        self.assertEqual(names, declared | {"sct_hooks"})

    def dynamic_section(self, library):
        return self.call("readelf", "-d", LIBDIR / library, LC_ALL="C").stdout

    def test_libsct_has_its_soname(self):
        self.assertIn("soname: [libsct.so.1]", self.dynamic_section("libsct.so"))

    def test_they_load_only_the_c_library(self):
        """Not even MPI, which would take the place of a program's stubs."""
        allowed = {"libc", "libm", "libdl", "libpthread", "librt", "libsct"}
        for library in ["libsct.so"] + ["libsct-intercept.so"] * have("intercept"):
            with self.subTest(library):
                needed = re.findall(r"\(NEEDED\).*\[(lib.*?)\.so", self.dynamic_section(library))
                self.assertIn("libc", needed)
                self.assertEqual(set(needed) - allowed, set())

    @needs("fortran")
    def test_the_module_makes_no_call_to_the_fortran_runtime_but_a_weak_one(self):
        lines = self.call("nm", "-D", "--undefined-only", LIBDIR / "libsct.so").stdout.splitlines()
        self.assertEqual([line for line in lines if re.search(r" U _gfortran", line)], [])


if __name__ == "__main__":
    main()
