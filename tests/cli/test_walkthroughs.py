"""The commands of docs/walkthroughs.md work as they are printed."""

import re
import shlex

from program import ROOT, ProgramTest, needs_gnuplot

MANUAL = (ROOT / "docs/walkthroughs.md").read_text(encoding="utf-8")


class WalkThroughTest(ProgramTest):
    @needs_gnuplot
    def test_the_commands_write_the_files_that_the_text_names(self):
        (self.folder / "examples").symlink_to(ROOT / "examples")
        commands = re.findall(r"^build/contactlab (.*)", MANUAL.replace("\\\n", ""), re.MULTILINE)
        self.assertGreaterEqual(len(commands), 4)
        for command in commands:
            self.call(*shlex.split(command))
        named = re.findall(r"`(out/[^`]+)`", MANUAL)
        self.assertGreaterEqual(len(named), 4)
        for name in named:
            self.assertTrue((self.folder / name).exists(), name)

    def test_the_study_is_shown_as_it_is(self):
        self.assertIn((ROOT / "examples/first-study.yaml").read_text(), MANUAL)
