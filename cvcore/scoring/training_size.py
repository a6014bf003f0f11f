"""When the folds train on far fewer rows than the final model will."""

import numpy as np

from cvcore.cache import cached
from cvcore.techniques import Splits

LEAST_TRAINING_SHARE = 0.7
"""Under this share of the rows, as with three folds or the bootstrap, the final model often does better."""
_SAMPLED_FOLDS = 10


@cached
def training_size_note(splits: Splits) -> str:
    """Return a sentence that says how many rows the score is for, or nothing if that is nearly all of them."""
    if splits.forward or not splits.train_sizes.all():
        return ""
    sizes = splits.train_sizes
    if splits.trains is not None:  # a bootstrap's copies count once
        sizes = np.array([np.count_nonzero(np.bincount(splits.train(i))) for i in range(len(splits))[:_SAMPLED_FOLDS]])
    if (rows := round(sizes.mean())) + 1 >= LEAST_TRAINING_SHARE * splits.n_rows:
        return ""
    return (
        f"The score and its range are for a model trained on about {rows:,} of the {splits.n_rows:,} rows; "
        "one trained on all of them may do better."
    )
