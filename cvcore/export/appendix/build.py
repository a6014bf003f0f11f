"""The appendix's sections, in order."""

from dataclasses import replace

from cvcore.export.appendix import data, methods, performance
from cvcore.export.appendix.section import Section
from cvcore.export.walkthrough import Subject

LEFT_TO_THE_AUTHORS = Section(
    "Left to the authors",
    "4 to 8, 10e, 11, 14b, 17",
    [
        "A table cannot show the study's design, dates and setting, who was eligible, what treatment they had, how "
        "and when the outcome and the predictors were measured, whether that was done blind, or how the study's size "
        "was arrived at. No risk groups or unadjusted associations are given, and the model was not recalibrated."
    ],
)


def appendix_sections(subject: Subject) -> list[Section]:
    """Return the sections that apply to a walkthrough's subject. Nothing is fitted."""
    sections = [
        methods.methods_section(subject),
        data.outcome_section(subject),
        data.predictors_section(subject),
        performance.discrimination_section(subject),
        performance.calibration_section(subject),
        performance.subgroups_section(subject),
        performance.model_section(subject),
        performance.external_test_section(subject),
        LEFT_TO_THE_AUTHORS,
    ]
    return [
        replace(section, parts=[part for part in section.parts if not isinstance(part, str) or part])
        for section in sections
        if section
    ]
