"""The sidebar's model, fitted on the whole table, and its download."""

import streamlit as st

from cvcore import FinalModel, Model, Result, Tuned, final_model
from cvcore.export import file_stem
from cvcore.tuning import described
from pages.shared.predict import cut_off
from pages.shared.state import results, work
from pages.shared.widgets import text

USE = "pip install -r requirements.txt\npython predict.py new.csv predictions.csv"


def final(result: Result) -> FinalModel | None:
    """Return the model to keep, with the chosen cut-off, or None while it is not ready."""
    label = "Fitting on the whole table"
    fitted = work.obtain("final model", results.key(), lambda: final_model(result), label=label, needs=results.key)
    return fitted and fitted.with_decision(cut_off.chosen(result))


def draw(kept: FinalModel) -> None:
    about, how = st.columns(2, gap="large")
    with about:
        evaluated, settings = kept.result.run(kept.name).learner, ""
        if isinstance(evaluated, Tuned) and isinstance(kept.learner, Model):
            settings = f" A search on those rows chose {described(kept.learner, evaluated.grid)}."
        fitted = f"{kept.learner.title}, fitted on all {len(kept.problem.y):,} rows."
        carried = " It carries the cut-off above." if kept.decision else ""
        text.say(f"{fitted}{settings} The folds' own models only measured the method.{carried}")
        if kept.interval:
            text.caption(f"Predictions come with a low and a high end. {kept.interval}")
        name = f"{file_stem(kept.problem.table)}_model.zip"
        st.download_button("Download the model", kept.to_zip, name, on_click="ignore", icon=":material/download:")
    with how:
        text.caption("Unzip it, and give it a file like yours. It needs Python, and not Foldwise.")
        st.code(USE, language=None)
