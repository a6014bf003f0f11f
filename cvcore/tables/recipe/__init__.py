"""What reading and defining decided, as data, and the code that applies it to new rows.

This package is copied as it stands into a model's download. So it imports only itself (relatively), the standard
library, and pandas with the NumPy and Arrow arrays that pandas is built on.
"""
