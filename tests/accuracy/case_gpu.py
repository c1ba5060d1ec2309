"""Kernels of a known length on a real GPU."""

from harness import needs
from test_gpu import COLUMNS, KNOWN, GpuCase
from trial import Trial


@needs("cuda")
class Device(GpuCase, Trial):
    def test_known_times(self):
        self.run_known_on_device()
        for name, (_, *milliseconds) in KNOWN.items():
            for column, expected in zip(COLUMNS, milliseconds, strict=True):
                # The speed of the copy is the machine's.
                if expected and (name != "output" or column == "gpu_idle"):
                    found = 1e3 * self.metric(name, column)
                    self.compare(f"GPU: {name}, {column}", found, expected, 0.02)
