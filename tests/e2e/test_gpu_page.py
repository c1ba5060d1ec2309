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
        title, *devices = self.page.rows("[data-table=devices]")
        self.assertEqual(title[0], "Whole run, 2 GPUs")
        self.assertEqual([line[1] for line in devices], ["60.0%", "75.0%", "88.9%", "90.0%"])
        self.assertRegex(
            " ".join(devices[-1]), "^Orchestration.*1.00 s the device waits for the host"
        )
        offload = self.page.rows("[data-table=efficiency]")[-1]
        self.assertRegex(" ".join(offload), "^Device offload 75.0%.*for its GPU")
        times = {
            "In kernels": "6.00 s",
            "Busy": "5.50 s",
            "In copies": "1.50 s",
            "Host waits": "2.50 s",
        }
        self.assertEqual(self.page.table("gpu"), {"step": times})
        self.assertEqual(self.page.texts("#caveats li"), [])

    def test_it_says_what_the_times_leave_out(self):
        self.open(save(self.dir / "run.json", [timer("step", 10)], gpu_dropped=3, paused=2))
        self.assertEqual(
            self.page.texts("#caveats li"),
            [
                "Not measured: 2.00 s while measuring was paused",
                "3 records of GPU kernels or copies were dropped, so GPU times are too low.",
            ],
        )

    def test_a_gpu_that_was_not_measured(self):
        self.open(save(self.dir / "run.json", [timer("step", 10)], no_gpu="<b>Nsight</b> has it"))
        self.assertEqual(
            self.page.texts("#caveats li"),
            ["All times are the host's, and GPU time was not measured: <b>Nsight</b> has it."],
        )
        self.assertEqual(self.page.table("devices"), {})
        self.assertNotIn("offload", self.page.text("main"))


if __name__ == "__main__":
    main()
