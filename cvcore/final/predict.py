"""Predict the rows of a file that is like the one this model learned from.

python predict.py new.csv predictions.csv

After those, sheet=June chooses a workbook's sheet, and date_order=day or date_order=month says how to read 03/04/2021.
"""

import importlib
import pickle
import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def check_versions() -> None:
    """Stop, and say what to install, unless the model can be loaded here as it was saved."""
    requirements = (HERE / "requirements.txt").read_text(encoding="utf-8")
    python = re.match(r"# python (\S+)( exactly)?", requirements)
    assert python is not None
    wrong = []
    if python[2] and not sys.version.startswith(f"{python[1]}."):
        wrong.append(f"Python {python[1]}, not {sys.version.split()[0]}")
    for name, version, module, exactly in re.findall(r"(\S+)==(\S+)  # (\w+)( exactly)?", requirements):
        try:
            found = getattr(importlib.import_module(module), "__version__", version)
        except ImportError:
            wrong.append(f"{name}=={version}, which is not installed")
        else:
            if exactly and found != version:
                wrong.append(f"{name}=={version}, not {found}")
    if wrong:
        install = f'pip install -r "{HERE / "requirements.txt"}"'
        sys.exit(f"This model needs {'; '.join(wrong)}.\nIn an environment with Python {python[1]}, run: {install}")


def main(new: str, out: str = "predictions.csv", date_order: str | None = None, **options: str) -> None:
    check_versions()
    sys.path.insert(0, str(HERE / "recipe.zip"))
    from foldwise_recipe.errors import InputError
    from foldwise_recipe.export.safe_csv import as_csv
    from foldwise_recipe.tables.recipe.predictor import Predictor

    predictor = Predictor.from_json((HERE / "recipe.json").read_text(encoding="utf-8"))
    try:
        pipeline = pickle.loads((HERE / "model.pkl").read_bytes())
    except (ImportError, AttributeError) as error:
        sys.exit(f"The model cannot be loaded: {error}. Install requirements.txt, and any code of yours that it uses.")
    if Path(new).resolve() == Path(out).resolve():
        sys.exit(f"The predictions would replace {new}. Give another name for them.")
    try:
        rows = predictor.with_date_order(date_order).read_file(Path(new).read_bytes(), **options)
        Path(out).write_bytes(as_csv(predictor.predict(pipeline, rows)))
    except (InputError, OSError) as error:
        sys.exit(str(error))
    print(*rows.notes, f"Wrote the predictions to {out}.", sep="\n", file=sys.stderr)


if __name__ == "__main__":
    choices = [each for each in sys.argv[1:] if re.fullmatch("sheet=.+|date_order=(day|month|year)", each)]
    paths = [each for each in sys.argv[1:] if each not in choices]
    if len(paths) not in (1, 2) or any(each.startswith(("-", "sheet=", "date_order=")) for each in paths):
        sys.exit(__doc__)
    main(*paths, **dict(each.split("=", 1) for each in choices))
