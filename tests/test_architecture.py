import ast
import graphlib
import importlib
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
STAGES = [
    *("errors", "words", "settings", "cache", "display"),
    *("runtime", "tables", "samples", "diagnostics", "problem", "techniques"),
    *("steps", "models", "spec", "engine", "scoring", "analysis", "evaluation", "imported", "tuning", "studies"),
    *("project", "final", "checks", "charts", "lessons", "export", "notebook", "command"),
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in ("cvcore", "pages")
    for path in (ROOT / folder).rglob("*.py")
}


def imports(module):
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name if name in MODULES else node.module for name in inner)


def stage(module):
    """The package's front door comes after all its stages."""
    return len(STAGES) if module == "cvcore" else STAGES.index(module.split(".")[1])


def test_a_stage_imports_only_from_those_before_it():
    wrong = [
        (module, imported)
        for module in MODULES
        if module.startswith("cvcore")
        for imported in imports(module)
        if imported.split(".")[0] in ("streamlit", "pages")
        or (imported.startswith("cvcore") and stage(imported) > stage(module))
    ]
    assert wrong == []


def test_no_modules_import_each_other():
    graph = {module: set(imports(module)) & MODULES.keys() for module in MODULES}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(MODULES)


def test_no_module_gives_another_meaning_to_a_public_class_name():
    public = [name for name in importlib.import_module("cvcore").__all__ if name[0].isupper()]
    sources = [path.read_text(encoding="utf-8") for module, path in MODULES.items() if module.startswith("cvcore")]
    defined = re.findall(r"^(?:class |(?=\w+ = ))(\w+)", "\n".join(sources), re.MULTILINE)
    assert [name for name in public if defined.count(name) != 1] == []


def page_nodes():
    for path in [ROOT / "app.py", *(ROOT / "pages").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield path.relative_to(ROOT).as_posix(), node


def is_public(module, name):
    """A package lists its public names. A stage that is one module has no inner parts."""
    if module.count(".") > 1:
        return False
    stage = importlib.import_module(module)
    return name in getattr(stage, "__all__", ()) if hasattr(stage, "__path__") else not name.startswith("_")


def test_pages_use_only_the_public_interface():
    used = []
    for page, node in page_nodes():
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cvcore"):
            used += [(page, node.module, alias.name) for alias in node.names]
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "cvcore":
            used.append((page, "cvcore", node.attr))
    assert [each for each in used if not is_public(*each[1:])] == []


def test_one_module_uses_streamlits_internals():
    users = {
        page
        for page, node in page_nodes()
        if isinstance(node, ast.Import | ast.ImportFrom | ast.Attribute)
        and ast.unparse(node).startswith(("from streamlit", "import streamlit.", "st.runtime", "st._"))
    }
    assert users == {"pages/shared/internals.py"}


def test_importing_cvcore_does_not_load_streamlit():
    check = "import sys, cvcore; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


def test_the_server_keeps_to_this_machine():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
