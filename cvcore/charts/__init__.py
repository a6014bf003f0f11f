"""Data in, plotly figures out. Every chart takes a `Theme` and is built by `style.figure`."""
