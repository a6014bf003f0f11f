"""Things made of several evaluations, and summaries of one.

- Views of a result: `folds`, `mistakes`, `metric_table`, `training`, `comparison`, `arrivals`.
- Studies of one model, each on a `scope`: `luck`, `sweep`, `permutation`, `curve`, `importance`.
- Tuning: `tuned` is the model, which runs a `search` of a `space` on `inner` folds, as its `grid_search` would.
  `tuning` does so once, with rows set `aside`; `nested` reads what every fold chose; `final` is the model to keep.
- Shared: `structure`, `drawing`, `subsample`, `cost`, `wording`.
"""
