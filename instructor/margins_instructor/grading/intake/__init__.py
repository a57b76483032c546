"""Take in an export and a roster, keep every file, and work out whose each one is."""
