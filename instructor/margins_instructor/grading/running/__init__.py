"""Run a submission against the hidden checks, in two sandboxes.

runner, process     in this process: what to run, and the limits
checker, answers    in the trusted sandbox: the checks
worker              in the other: the student's code
remote, packing     how a check calls an answer across the `channel` between the two
"""
