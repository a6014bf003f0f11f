"""The files that predict from a raw file without Foldwise."""

import importlib.metadata
import importlib.resources
import io
import sys
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import cloudpickle

from cvcore.errors import InputError
from cvcore.final.recipe_source import copied_source
from cvcore.tables.recipe.predictor import Predictor

README = """\
{about}

    pip install -r requirements.txt
    python predict.py new.csv predictions.csv

new.csv is a file like the one that the model learned from. It needs these columns, in any order:

{columns}

predict.py        the program to run. Without arguments, it lists its options
model.pkl         the fitted pipeline. A pickle can run code, so load only one that you trust
recipe.json       how cells become features: missing codes, decimal marks, date order, labels and so on
recipe.zip        the Python source that applies the recipe, which is the same as Foldwise's own
requirements.txt  the versions that the model was made with
"""


def download_files(pipeline: Any, predictor: Predictor, about: Sequence[str]) -> dict[str, bytes]:
    """Return the files by name. `about` are the sentences that the README starts with."""
    model, model_needs = pickled(pipeline)
    readers = [] if predictor.layout.plain else ["cvcore.tables.recipe.any_format"]
    code, code_needs = copied_source(["cvcore.tables.recipe.predictor", "cvcore.export.safe_csv", *readers])
    columns = "\n".join(f"    {name}" for name in predictor.recipe.sources)
    return {
        "README.txt": README.format(about="\n".join(about), columns=columns).encode(errors="replace"),
        "predict.py": importlib.resources.files("cvcore.final").joinpath("predict.py").read_bytes(),
        "model.pkl": model,
        "recipe.json": predictor.to_json().encode(),
        "recipe.zip": zipped(code),
        "requirements.txt": _requirements(model_needs | {"sklearn"}, code_needs).encode(),
    }


def pickled(pipeline: Any) -> tuple[bytes, set[str]]:
    """Return a pickle, and the packages that loading it imports.

    Classes of Foldwise's own or from a notebook are written into it whole. That needs cloudpickle, and ties it to
    this version of Python.
    """
    file, packages, ours = io.BytesIO(), set(), sys.modules["cvcore"]

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, thing: Any) -> Any:
            packages.add(str(getattr(thing, "__module__", "")).partition(".")[0])
            return super().reducer_override(thing)

    cloudpickle.register_pickle_by_value(ours)
    try:
        Pickler(file).dump(pipeline)
    except Exception as error:  # any estimator may be given, and it may hold anything
        raise InputError(f"This model cannot be saved: {error}. Use an estimator that can be pickled.") from error
    finally:
        with suppress(ValueError):  # another thread was saving a model too
            cloudpickle.unregister_pickle_by_value(ours)
    return file.getvalue(), packages - {"cvcore"}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return a zip file that is the same whenever it is made."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return file.getvalue()


def _requirements(model_needs: set[str], code_needs: set[str]) -> str:
    """Return a requirements file. Its comments give predict.py each package's module, and which must match exactly."""
    distributions = importlib.metadata.packages_distributions()
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    lines = [f"# python {python} exactly" if "cloudpickle" in model_needs else f"# python {python}"]
    for module in sorted((model_needs | code_needs | {"scipy"}) & distributions.keys() - sys.stdlib_module_names):
        exact = module in model_needs - {"numpy", "scipy", "pandas", "pyarrow", "cloudpickle"}
        name = distributions[module][0]
        lines.append(f"{name}=={importlib.metadata.version(name)}  # {module}{' exactly' if exact else ''}")
    return "\n".join(lines) + "\n"
