"""Run a submission against the hidden checks, in two sandboxes. Read the modules in this order.

In the command's process:
    results              which copies have to be run, and what is kept of a run
    runner, execution    the master's own run, and then each submission's, step by step
    advice, faults       what a student is told about an error
    sessions, process    starting the two sandboxed processes, and holding them to the limits
    sandbox, remedies    the bubblewrap command, and what to do where it fails
In the trusted sandbox:
    checker              the provided cells and the hidden checks
    checker_link         the student's answers, as a check sees them
In the other sandbox:
    worker               the student's cells
    worker_link          the checker's calls of the answers
In both:
    shell                IPython
    link, packing        a call from one to the other, and its values as JSON
    channel              JSON over a socket
"""
