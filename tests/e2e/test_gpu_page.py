"""GPU time and the efficiencies of devices on the report page."""

import json

from browser import PageCase
from harness import main, needs
from small_profiles import save, timer

METRICS = {"gpu_time": 12, "gpu_busy": 11, "gpu_copy_time": 3, "gpu_wait": 5}


@needs("cli")
class GpuPage(PageCase):
    def open(self, name):
        self.sct("report", name, "-o", "page.html")
        self.show("page.html")

    def test_devices_beside_the_host(self):
        inputs = {"useful_sum": 15, "useful_max": 10, "gpu_wait": 5}
        step = timer("step", 10, ranks=2, inputs=inputs, metrics=METRICS, calls=2)
        name = save(self.dir / "run.json", [step], ranks=2, elapsed=10)
        devices = [
            {"id": "GPU-0", "ranks": 1, "kernel_time": 8, "active_time": 9},
            {"id": "GPU-1", "ranks": 1, "kernel_time": 4, "active_time": 6},
        ]
        nodes = [{"name": "n1", "ranks": 2, "time": 10, "devices": devices}]
        (self.dir / name).write_text(json.dumps(self.load(name) | {"nodes": nodes}))
        self.open(name)
        self.assertEqual(self.page.text("#devices-title"), "Whole run, 2 GPUs")
        self.assertEqual(self.page.texts("#device-factors b"), ["60.0%", "75.0%", "88.9%", "90.0%"])
        self.assertRegex(
            self.page.texts("#device-factors li")[-1],
            "^Orchestration.*1.00 s lost when the device waits for the host",
        )
        self.assertRegex(self.page.texts("#factors li")[-1], "^Device offload.*75.0%.*for its GPU")
        amounts = {row[0]: row[1:3] for row in self.page.rows("#counters")}
        self.assertEqual(amounts["Metric"], ["All ranks and threads", "Per rank"])
        self.assertEqual(amounts["GPU kernels"], ["12.0 s", "6.00 s"])
        self.assertEqual(amounts["GPU copies"], ["3.00 s", "1.50 s"])
        self.assertEqual(amounts["Waiting for a GPU"], ["5.00 s", "2.50 s"])
        self.assertEqual(self.page.texts("#notes li"), [])

    def test_it_says_what_the_times_leave_out(self):
        self.open(save(self.dir / "run.json", [timer("step", 10)], gpu_dropped=3, paused=2))
        self.assertEqual(
            self.page.texts("#notes li"),
            [
                "Not measured: 2.00 s while measuring was paused.",
                "3 records of GPU kernels or copies were dropped, so GPU times are too low.",
            ],
        )

    def test_a_gpu_that_was_not_measured(self):
        self.open(save(self.dir / "run.json", [timer("step", 10)], no_gpu="<b>Nsight</b> has it"))
        self.assertEqual(
            self.page.texts("#notes li"),
            ["All times are the host's, and GPU time was not measured: <b>Nsight</b> has it."],
        )
        self.assertEqual(self.page.texts("#devices"), [])
        self.assertNotIn("offload", self.page.text("#factors"))


if __name__ == "__main__":
    main()
