"""The slow tests: FetchContent, aarch64 and the Debian package."""

import json
import os
import re

from installed import BUILD, HERE, ROOT, InstalledTest, setting

JOBS = f"-j{os.cpu_count()}"
PEERS_LIBRARIES = "box2d|chipmunk|siconos"


class OtherBuilds(InstalledTest):
    def installed_hashes(self):
        self.call("cc", HERE / "hashes.c", f"-I{self.prefix}/include", f"-L{self.libraries}",
                  "-lcontactlab", f"-Wl,-rpath,{self.libraries}", "-o", "reference")
        hashes = self.hashes("./reference")
        hashes.pop("newton", None)
        return hashes

    def test_fetch_content_builds_the_last_commit_and_leaves_the_parent_alone(self):
        self.call("cmake", "-S", HERE / "parent", "-B.", f"-DREPOSITORY=file://{ROOT}",
                  "-DCOMMIT=" + self.call("git", "-C", ROOT, "rev-parse", "HEAD").strip(),
                  "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCLAB_AVX2=OFF")
        self.assertEqual(setting("CMAKE_BUILD_TYPE", self.folder), "")
        self.assertNotRegex((self.folder / "CMakeCache.txt").read_text(),
                            r"PKG_CONFIG|Python|CLAB_AMD|\bCPACK|CMAKE_INSTALL_LIBDIR")
        ours = [entry["command"]
                for entry in json.loads((self.folder / "compile_commands.json").read_text())
                if entry["file"].endswith("hashes.c")]
        self.assertEqual([re.findall(r" -[DWfO]\S+", command) for command in ours], [[], []])
        self.call("cmake", "--build", ".", JOBS)
        self.assertEqual(self.hashes("./with_contactlab"), self.installed_hashes())
        self.call("cmake", "--install", ".", "--prefix", "parent")
        self.assertFalse((self.folder / "parent").exists())

    def test_aarch64_gives_the_same_bits(self):
        self.call("cmake", "-S", ROOT, "-B.", "--toolchain", ROOT / "cmake/aarch64-linux-gnu.cmake",
                  "-DCLAB_PROGRAMS=OFF", "-DCLAB_WERROR=ON", "-DCMAKE_INSTALL_LIBDIR=lib")
        self.call("cmake", "--build", ".", JOBS)
        self.call("cmake", "--install", ".", "--prefix", "arm")
        self.call("aarch64-linux-gnu-gcc", HERE / "hashes.c", "-Iarm/include",
                  "arm/lib/libcontactlab.a", "-fopenmp", "-lm", "-o", "hashes")
        self.assertEqual(self.hashes("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "./hashes"),
                         self.installed_hashes())

    def test_the_programs_sources_compile_for_aarch64(self):
        """They are not linked, since only the headers of their libraries are at hand."""
        entries = [entry for entry in json.loads((BUILD / "compile_commands.json").read_text())
                   if re.fullmatch(re.escape(f"{ROOT}/bench/") + r".*\.c", entry["file"])]
        self.assertTrue(entries)
        for entry in entries:
            flags = re.search(r" (-D.*) -o ", entry["command"]).group(1).replace("-mno-avx", "")
            self.shell(f"aarch64-linux-gnu-gcc {flags} -O0 -Werror -idirafter /usr/include "
                       f"-c '{entry['file']}' -o object.o")

    def test_the_debian_package_only_suggests_the_peers_libraries(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        package, = self.folder.glob("contactlab_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends")
        for name in ("libc6", "libyaml", "libjansson", "libhdf5", "libutf8proc", "zlib1g",
                     "gnuplot"):
            self.assertIn(name, depends)
        self.assertNotRegex(depends, PEERS_LIBRARIES)
        if (BUILD / "peers/chipmunk.so").exists():
            self.assertIn("libchipmunk", self.call("dpkg-deb", "--field", package, "Suggests"))
        self.call("dpkg-deb", "--extract", package, "root")
        self.assertNotRegex(self.call("readelf", "-d", "root/usr/bin/contactlab"), "RPATH|RUNPATH")
        self.call("root/usr/bin/contactlab", "suite", "quick", "--dry-run")
