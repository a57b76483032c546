"""The files that are written from the lessons, which hold each of these facts once."""
