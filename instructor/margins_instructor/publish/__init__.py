"""Turn the course into a web site and a repository for students.

command.py takes these steps, in this order:

1. options.py, or edition/, says what is asked for.
2. contents/ chooses what goes out, checks that it is fit to, and makes the students' copy.
3. site/ builds the web site, with slides/ for the decks. Both use rendering/.
4. folder.py writes the two folders.

recording.py stores a notebook's outputs. pages/ has the templates, and static/ the site's scripts.
"""
