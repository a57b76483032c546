"""What goes out: the notebooks, data and modules that are released, and the students' copy."""
