"""Runs the tests of a file, and reports them to Automake."""

import sys
import unittest


class Outcomes(unittest.TextTestResult):
    """Also keeps the tests that passed; one that skipped a subtest is not among them."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.passed = []

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passed.append(test)

    def verdicts(self):
        failed = [test for test, _ in self.failures + self.errors] + self.unexpectedSuccesses
        yield from (("ok", test, "") for test in self.passed)
        yield from (("ok", test, f" # SKIP {reason}") for test, reason in self.skipped)
        yield from (("not ok", test, " # TODO") for test, _ in self.expectedFailures)
        yield from (("not ok", test, "") for test in failed)


def main():
    """Ends with a line per test in the Test Anything Protocol, so that Automake counts and shows
    each test, and each skipped one with its reason."""
    runner = unittest.TextTestRunner(verbosity=2, resultclass=Outcomes)
    result = unittest.main(exit=False, testRunner=runner).result
    verdicts = list(result.verdicts())
    print(f"1..{len(verdicts)}")
    for number, (verdict, test, directive) in enumerate(verdicts, 1):
        name = test.id().removeprefix("__main__.").replace("#", "")
        print(*f"{verdict} {number} {name}{directive}".split())
    sys.exit(not result.wasSuccessful())
