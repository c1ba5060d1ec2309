"""The man pages and the bash completion keep up with the header, the settings and the command."""

import re
import shutil
import unittest

from harness import SCT, SOURCE, Case, main, needs

PAGES = SOURCE / "doc/man"


def page(name):
    return (PAGES / name).read_text().replace("\\-", "-")


class Library(Case):
    def test_every_function_has_its_prototype(self):
        prototype = r"(?:void|int|double) (sct_\w+)\("
        declared = re.findall(
            f"^(?:SCT_DIRECT_ )?{prototype}", (SOURCE / "include/sct.h").read_text(), re.M
        )
        self.assertCountEqual(re.findall(prototype, page("sct.3")), declared)

    def test_every_variable_has_its_entry(self):
        table = (SOURCE / "src/settings/settings.c").read_text()
        variables = re.findall(r'\{"(SCT_\w+)", parse_', table)
        self.assertIn("SCT_OUT", variables)
        self.assertCountEqual(re.findall(r"\.TP\n\.B (\w+)", page("sct-environment.7")), variables)

    @unittest.skipUnless(shutil.which("groff"), "there is no groff on PATH")
    def test_the_pages_format_without_warnings(self):
        done = self.call("groff", "-man", "-ww", "-Tutf8", "-P-cbou", *PAGES.iterdir())
        self.assertEqual((done.stdout.count("SEE ALSO"), done.stderr), (3, ""))


@needs("cli")
class Command(Case):
    def complete(self, line):
        script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
        script += '_sct "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        completion = SOURCE / "src/cli/bash-completion/sct"
        words = [SCT, *line.split(" ")]
        return self.call("bash", "-c", script, "bash", completion, *words).stdout.split()

    def test_every_command_and_option_has_its_entry(self):
        sections = dict(re.findall(r"^\.SS sct (\w+)\n(.*?)(?=^\.S)", page("sct.1"), re.M | re.S))
        self.assertCountEqual(self.complete(""), [*sections, "--help", "--version"])
        for command, section in sections.items():
            with self.subTest(command):
                documented = {"--help", *re.findall(r"--[a-z][a-z-]*", section)}
                self.assertEqual(set(self.complete(f"{command} --")), documented)

    def test_completion_narrows_and_leaves_file_names_to_bash(self):
        self.assertEqual(self.complete("sca"), ["scaling"])
        self.assertEqual(self.complete("diff --fa"), ["--fail-above"])
        self.assertEqual(self.complete("report prof"), [])
        self.assertEqual(self.complete("run -- ./app --"), [])

    def test_the_formats_that_completion_offers_are_known(self):
        for command in ("report", "diff", "scaling"):
            known = self.sct(command, "--format=none", "a.json", "b.json", status=2).stderr
            offered = self.complete(f"{command} --format ")
            self.assertGreaterEqual(len(offered), 3)
            self.assertLessEqual(set(offered), set(re.findall(r"[\w-]+", known)))


if __name__ == "__main__":
    main()
