"""Run first by each test worker and each kernel. It only saves time."""

import gc

# By default a fifth of the time to import the scientific libraries goes to looking for garbage.
gc.set_threshold(50_000)
del gc  # A kernel runs this in the notebook's own namespace.
