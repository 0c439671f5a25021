"""What is particular to Linux stays in bench/system/linux.c.

The compiler already hides glibc's additions to POSIX's headers. This finds the rest."""

import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
TREES = ("common", "core", "solvers", "bench", "examples")
LINUX = re.compile(r"""
    "/(proc|sys)/ | __linux | __GLIBC | _GNU_SOURCE | \bfdatasync\b | \bst_[amc]tim\b
    | <(linux|asm|bits|gnu)/
    | <(alloca|byteswap|elf|endian|error|features|fts|link|malloc)\.h>
    | <sys/(auxv|epoll|eventfd|inotify|prctl|sendfile|signalfd|syscall|sysinfo|timerfd|vfs)\.h>
""", re.VERBOSE)


class Portable(unittest.TestCase):
    def test_one_file_knows_linux(self):
        self.assertEqual([str(path.relative_to(ROOT)) for tree in TREES
                          for path in (ROOT / tree).rglob("*")
                          if path.suffix in (".c", ".h", ".cpp")
                          and LINUX.search(path.read_text(encoding="utf-8"))],
                         ["bench/system/linux.c"])
