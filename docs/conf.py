"""Sphinx's settings. scripts/docs builds the Python package first, and then the site."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from pygments.lexers.shell import BashLexer
from sphinx.application import Sphinx
from sphinx.highlighting import lexers

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include" / "lamina"
WORK = ROOT / "build" / "site-work"


def run_doxygen(name: str, *inputs: Path) -> str:
    settings = (ROOT / "docs" / "Doxyfile").read_text()
    quoted = " ".join(f'"{path}"' for path in inputs)
    settings += f'INPUT = {quoted}\nXML_OUTPUT = "{WORK / name}"\nSTRIP_FROM_PATH = "{ROOT}"\n'
    subprocess.run(["doxygen", "-"], input=settings, text=True, check=True)
    # Breathe would show private members too.
    private = r'<(sectiondef|innerclass) [^>]*"(private|friend).*?</\1>'
    for page in (WORK / name).glob("*.xml"):
        page.write_text(re.sub(private, "", page.read_text(), flags=re.DOTALL))
    return str(WORK / name)


def import_stubs_as_package() -> None:
    """Sphinx finds no types in a compiled module, so it gets that module's stubs in its place."""
    package = WORK / "lamina"
    built = ROOT / "build" / "host" / "python" / "lamina"
    shutil.copytree(built, package, ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    (package / "_cpu.py").write_text("")
    # As classes, the aliases of Any keep their names in the signatures.
    types = package / "_types.py"
    alias = r"#: (.*)\n(\w+): TypeAlias = Any"
    types.write_text(re.sub(alias, r'class \2:\n    """\1"""', types.read_text()))
    for stub in package.rglob("*.pyi"):
        stub.with_suffix(".py").write_text(
            "from __future__ import annotations\n" + stub.read_text()
        )
    sys.path.insert(0, str(WORK))


def escape_formulas(*event: object) -> None:
    """In a docstring, bars and stars are mathematics and not markup."""
    lines = event[-1]
    assert isinstance(lines, list)
    lines[:] = [re.sub(r"([|*])", r"\\\1", line) for line in lines if "Alias for field" not in line]


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", escape_formulas)


shutil.rmtree(WORK, ignore_errors=True)
import_stubs_as_package()

project = "Lamina"
extensions = ["myst_parser", "sphinx_external_toc", "breathe", "sphinx.ext.autodoc"]
html_theme = "furo"
html_title = "Lamina"
html_show_copyright = False
myst_heading_anchors = 3
lexers["lammps"] = BashLexer()
maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"

# Breathe tells headers apart by their last name alone, so each module is a project.
breathe_projects = {
    "core": run_doxygen("core", HEADERS / "core", HEADERS / "reduce", HEADERS / "mpi.hpp"),
    **{module: run_doxygen(module, HEADERS / module) for module in ("fourier", "lb", "gauge")},
    "c": run_doxygen("c", ROOT / "bindings" / "c" / "include"),
}
breathe_default_members = ("members", "undoc-members")
breathe_domain_by_extension = {"h": "c"}
breathe_show_include = False

autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
autodoc_mock_imports = ["hoomd"]
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True
add_module_names = False
default_role = "code"
# Each header opens its namespace again.
suppress_warnings = ["duplicate_declaration.cpp"]
