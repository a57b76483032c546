"""Hard, soft and kernel margins, each certified or refused. Start reading at `linear.hard_margin`.

Every solver takes four steps:

1. `condition` restates the problem with numbers near 1.
2. `guess` finds nearly optimal multipliers quickly, with `interior` and `newton`.
3. `finish` turns the guess into the answer, by an active-set method on the dual of lesson 6.
4. `certify` checks the answer from scratch: it is feasible, and the duality gap is closed.

`candidates` chooses among the ways through steps 2 and 3. If there is no separator, `witness`
proves it by a point that lies in both convex hulls. `kernel` takes the same steps from a Gram
matrix, with the help of `pairs` and `features`.
"""
