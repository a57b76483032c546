"""Hard, soft and kernel margins, each certified or refused.

Every solver takes four steps, one module each: `condition`, `guess`, `finish` and `certify`.
The guess rests on `interior` and `newton`. Start at `linear` and `kernel`, which join the steps.
"""
