from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cvcore import guess_targets
from cvcore.problem import other_likely_targets
from cvcore.tables import table_from_frame


def table(header, name="data.csv"):
    """A name that ends in ? is a yes or no, and any other is a measurement."""
    random = np.random.default_rng(0)
    columns = {
        each.rstrip("?"): random.integers(0, 2, 60) if each.endswith("?") else random.normal(size=60)
        for each in header.split()
    }
    return replace(table_from_frame(pd.DataFrame(columns)), name=name)


@pytest.mark.parametrize(
    ("header", "name", "target", "clear"),
    [
        ("a label? b c", "data.csv", "label", True),
        ("is_cancelled? lead guests previous_cancelled? d", "data.csv", "is_cancelled", True),
        ("rooms house_value by_the_sea?", "data.csv", "house_value", False),
        ("p happiness q r", "World happiness.csv", "happiness", False),
        ("p q r age sex?", "data.csv", "p", False),
        ("rain yield_t_ha shade? fence?", "data.csv", "yield_t_ha", False),
        ("surface prix cave? ascenseur?", "data.csv", "prix", False),
        ("age renewed? calls salary", "data.csv", "renewed", False),
        ("depth is_safe? ph hardness", "data.csv", "is_safe", False),
        ("bill tip smoker? day_part? guests", "tips.csv", "tip", False),
        ("minutes item_1 item_2 item_3 item_4 item_5", "data.csv", "minutes", True),
        ("x1 x2 y x3 x4", "data.csv", "y", True),
        ("x y z w", "data.csv", "w", False),
    ],
)
def test_names_places_and_the_title_rank_the_columns(header, name, target, clear):
    ranked = guess_targets(table(header, name))
    assert ranked[0] == target and len(ranked) == len(header.split())
    assert other_likely_targets(table(header, name)) == ([] if clear else ranked[1:3])
