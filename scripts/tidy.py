"""Run clang-tidy on every source of a build, joining the files of each folder and module.

Most of clang-tidy's time goes into Kokkos's headers, so joining files saves most of it. Files that
are joined must not define the same name twice, even in an unnamed namespace.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODULE = re.compile(r"(?<![a-z])(fourier|lb|gauge)(?![a-z])")
MODULE_HEADER = re.compile(r"#include <lamina/(fourier|lb|gauge)")
FLAG = re.compile(r"-(I|D|W|std=|march=|fopenmp|isystem)|/")


def group_of(source: Path) -> tuple[str, str]:
    """Return the module that a file belongs to and the name of the unit that it is joined into."""
    path = source.relative_to(ROOT)
    found = MODULE.search(str(path)) or MODULE_HEADER.search(source.read_text())
    module = found.group(1) if found else "core"
    if source.suffix == ".c":
        return module, "_".join([*path.parent.parts, path.stem])
    if path.parts[0] == "examples":
        return module, "example_" + Path(path.parts[1]).stem
    folder = path.parts[:1] if path.parts[0] == "src" else path.parent.parts
    return module, "_".join([*folder, module])


def tidy(unit: Path, flags: list[str]) -> bool:
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit), "--"]
    result = subprocess.run(command + flags, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build, wanted = Path(sys.argv[1]).resolve(), sys.argv[2]
    sources: dict[Path, list[str]] = defaultdict(list)
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.is_relative_to(ROOT / "build") or source.suffix not in (".c", ".cpp"):
            continue
        module, name = group_of(source)
        if wanted in ("", module):
            unit = build / f"joined_{name}{source.suffix}"
            sources[unit].append(f'#include "{source}"\n')
            words = shlex.split(entry["command"])[1:-4]
            flags.setdefault(unit, []).extend(word for word in words if FLAG.match(word))
    # omp.h comes with the compiler, which may be another release of Clang.
    resources = subprocess.check_output(["clang++", "-print-resource-dir"], text=True).strip()
    for unit, lines in sources.items():
        flags[unit].append(f"-idirafter{resources}/include")
        unit.write_text("".join(sorted(lines)))
    with ThreadPoolExecutor(1 if wanted else len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(tidy, flags.keys(), flags.values()))
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
