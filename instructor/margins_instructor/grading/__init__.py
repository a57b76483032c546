"""Release problem sets, and grade them. `grade.grade` takes these steps in order:

intake/             keep the files, and say whose they are
copies, rebuild     find the notebooks, and put each student's work into the master
results, running/   run what has not been run
choice, sheets      choose the copy that counts
gradebook, marker   show it in the formgrader, whose marks the `ledger` keeps
table, policy       add up each row, with the instructor's `decisions`
reporting/          write the marks, the feedback, the report and the files for import
"""
