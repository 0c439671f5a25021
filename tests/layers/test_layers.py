"""The map of the folders in docs/internals.md is whole, and includes only point up it.
The programs reach the library only through its public headers and instrumentation.h."""

import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
TREES = [ROOT / name for name in ("common", "core", "solvers", "bench")]
PUBLIC = [ROOT / name for name in ("core/include", "solvers/include")]
INSTRUMENTATION = ROOT / "core/instrumentation.h"
MAP = re.findall(r"^\| `((?:common|core|solvers|bench)(?:/\w+)?)/` \|",
                 (ROOT / "docs/internals.md").read_text(encoding="utf-8"), re.MULTILINE)


def sources():
    return [path for tree in TREES for path in tree.rglob("*")
            if path.suffix in (".c", ".h", ".cpp")]


def folder_of(path):
    return "/".join(path.parent.relative_to(ROOT).parts[:2])


def headers_of(source):
    """The project's own headers that a source includes."""
    text = source.read_text(encoding="utf-8")
    for name in re.findall(r'^#\s*include ["<](.+)[">]', text, re.MULTILINE):
        places = [folder / name for folder in (source.parent, ROOT, *TREES, *PUBLIC)]
        yield from [place.resolve() for place in places if place.is_file()][:1]


def is_open_to_programs(path):
    return path == INSTRUMENTATION or any(path.is_relative_to(folder)
                                          for folder in (*PUBLIC, ROOT / "common"))


def private_includes(source):
    """The headers from the inside of the library that a source includes."""
    return [header for header in headers_of(source)
            if not is_open_to_programs(header) and not header.is_relative_to(ROOT / "bench")]


class Layers(unittest.TestCase):
    def test_the_map_has_every_folder_once(self):
        self.assertCountEqual(MAP, {folder_of(source) for source in sources()})

    def test_a_folder_includes_only_those_before_it_in_the_map(self):
        includes = [(source, header) for source in sources() for header in headers_of(source)]
        self.assertIn((ROOT / "solvers/si.c", ROOT / "solvers/frozen/operator.h"), includes)
        self.assertEqual([f"{source.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
                          for source, header in includes
                          if MAP.index(folder_of(header)) > MAP.index(folder_of(source))], [])

    def test_the_programs_and_all_that_is_open_to_them_include_no_private_header(self):
        self.assertIn(ROOT / "solvers/frozen/operator.h", private_includes(ROOT / "solvers/si.c"))
        outside = [source for source in sources()
                   if is_open_to_programs(source) or source.is_relative_to(ROOT / "bench")]
        self.assertLessEqual({INSTRUMENTATION, ROOT / "bench/cli/main.c"}, set(outside))
        self.assertEqual([f"{source.relative_to(ROOT)} includes {header.relative_to(ROOT)}"
                          for source in outside for header in private_includes(source)], [])

    def test_the_solvers_on_the_vector_path_see_only_what_a_plug_in_does_of_the_core(self):
        """Problems without bodies have no vector path: they go through solvers/frozen/."""
        listed = re.search(r"add_kernels\(clab_solvers (.*?)\)",
                           (ROOT / "solvers/CMakeLists.txt").read_text(), re.S).group(1).split()
        reached, waiting = set(), [ROOT / "solvers" / name for name in listed]
        while waiting:
            source = waiting.pop()
            if source not in reached and source.exists() and source.parent.name != "frozen":
                reached.add(source)
                waiting += [*headers_of(source), source.with_suffix(".c")]
        self.assertIn(ROOT / "solvers/direct/mechanism.c", reached)
        self.assertEqual([path for path in reached if path.is_relative_to(ROOT / "core")
                          and not path.is_relative_to(PUBLIC[0])], [])
