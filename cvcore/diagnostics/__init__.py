"""What a table shows about related rows, time and leaks: evidence, with reasons."""
