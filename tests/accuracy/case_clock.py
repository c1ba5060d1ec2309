"""The clock's calibration, against the kernel's monotonic clock."""

from harness import build
from trial import Trial


class Clock(Trial):
    def test_five_short_sleeps(self):
        for clock in "auto", "monotonic":
            done = self.call(build("real_clock.c"), SCT_CLOCK=clock)
            inside, measured, _, resolution = map(float, done.stdout.split())
            self.compare(f"clock {clock}: 5 sleeps of 10 ms", measured, inside, 0.001)
            self.judge(f"clock {clock}: resolution under 1 us", 0 < resolution < 1e-6)
