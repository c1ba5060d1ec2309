"""Runs the tests of a file, and reports them to Automake."""

import contextlib
import sys
import unittest

MOST_RUNS = 3


class MissedInRealTime(AssertionError):
    pass


@contextlib.contextmanager
def real_time():
    """For assertions that hold only if the machine lets a program keep to its plan. A virtual
    machine may stall a thread for longer than any useful margin, and libsct then reports the stall.
    So a test that fails only in such blocks is run again. Crashes and counts belong outside."""
    try:
        yield
    except AssertionError as error:
        raise MissedInRealTime(*error.args) from error


class Outcomes(unittest.TextTestResult):
    """Also keeps the tests that passed; one that skipped a subtest is not among them."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.passed = []
        self.only_missed = {}

    def note_failure(self, test, error):
        missed = issubclass(error[0], MissedInRealTime)
        self.only_missed[test] = missed and self.only_missed.get(test, True)

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passed.append(test)

    def addFailure(self, test, error):
        super().addFailure(test, error)
        self.note_failure(test, error)

    def addError(self, test, error):
        super().addError(test, error)
        self.note_failure(test, error)

    def addSubTest(self, test, subtest, error):
        super().addSubTest(test, subtest, error)
        if error:
            self.note_failure(test, error)

    def verdicts(self):
        failed = [test for test, _ in self.failures + self.errors] + self.unexpectedSuccesses
        yield from (("ok", test, "") for test in self.passed)
        yield from (("ok", test, f" # SKIP {reason}") for test, reason in self.skipped)
        yield from (("not ok", test, " # TODO") for test, _ in self.expectedFailures)
        yield from (("not ok", test, "") for test in failed)


def main():
    """Ends with a line per test in the Test Anything Protocol, so that Automake counts and shows
    each test, each skipped one with its reason, and each that was run again."""
    runner = unittest.TextTestRunner(verbosity=2, resultclass=Outcomes)
    result = unittest.main(exit=False, testRunner=runner).result
    lines = []
    for run in range(1, MOST_RUNS + 1):
        again = [test for test, only in result.only_missed.items() if only and run < MOST_RUNS]
        remark = f" (run {run}, after a miss in real time)" if run > 1 else ""
        for verdict, test, directive in result.verdicts():
            if getattr(test, "test_case", test) not in again:  # a subtest has a test_case
                name = test.id().removeprefix("__main__.").replace("#", "")
                lines.append((verdict, name + remark, directive))
        if not again:
            break
        result = runner.run(
            unittest.TestSuite(type(test)(test.id().rpartition(".")[2]) for test in again)
        )
    print(f"1..{len(lines)}")
    for number, (verdict, name, directive) in enumerate(lines, 1):
        print(*f"{verdict} {number} {name}{directive}".split())
    sys.exit(any(verdict == "not ok" and not directive for verdict, _, directive in lines))
