"""The shared libraries export their checked-in lists, and nothing else."""

import fnmatch
import re
import unittest

from harness import LIBDIR, SOURCE, Case, main, needs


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
        self.assert_exports(LIBDIR / "libsct.so.1", "src/libsct.exports")

    @needs("fakelib")
    def test_the_library_that_does_nothing_has_the_same_interface(self):
        fake = LIBDIR.parent / "nosct/.libs/libsct.so.1"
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
        names = {name for name in listed("src/libsct.exports") if "*" not in name}
        self.assertEqual(names, declared | {"sct_hooks"})

    def test_libsct_has_its_soname_and_links_no_openmp_runtime_or_json_library(self):
        dynamic = self.call("readelf", "-d", LIBDIR / "libsct.so", LC_ALL="C").stdout
        self.assertIn("soname: [libsct.so.1]", dynamic)
        self.assertNotRegex(dynamic, r"lib(g?omp|jansson)\.so")


if __name__ == "__main__":
    main()
