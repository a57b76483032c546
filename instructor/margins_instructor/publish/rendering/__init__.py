"""A notebook's outputs and formulas as HTML, for both the book and the slides."""
