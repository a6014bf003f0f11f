"""What reading and defining decided, as data, and the code that applies it to new rows.

A model's download holds a copy of this code, and of the parsers in `tables/types` that it calls. So they import only
the standard library, pandas, and the NumPy and Arrow arrays that pandas is built on.
"""
