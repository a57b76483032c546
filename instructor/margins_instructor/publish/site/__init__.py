"""The web site: the book, its search and notes, and the Python that a browser loads."""
