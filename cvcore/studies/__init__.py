"""Things made of several evaluations: tuning, sweeps and curves."""
