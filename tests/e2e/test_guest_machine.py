"""What libsct asks the kernel costs the program nothing that it could notice, and the answers are
read whole."""

import os
import shutil

from guest import GuestCase
from harness import build, main, runnable


class Descriptors(GuestCase):
    def test_while_threads_start_and_end(self):
        self.compare("next_descriptor.c", "threads")

    def test_while_measuring_is_paused_and_resumed(self):
        self.compare("next_descriptor.c", "pauses")

    def test_while_the_memory_grows(self):
        self.compare("next_descriptor.c", "memory")


class LongFiles(GuestCase):
    def test_peak_memory_of_a_user_in_many_groups(self):
        if os.geteuid() != 0 or not shutil.which("setpriv"):
            self.skipTest("joining groups takes root, and setpriv")
        setpriv = ("setpriv", "--groups", ",".join(str(1_500_000_000 + i) for i in range(1000)))
        if self.call(*setpriv, "true", status=None).returncode:
            self.skipTest("this container lets nobody join such groups")
        self.call(*setpriv, *runnable(build("resources.c")), "grow", SCT_OUT="json")
        self.assertGreater(self.load()["run"]["peak_memory"]["max"], 250e6)


main()
