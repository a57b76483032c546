"""What a screen reader is told when a move ends: only what has changed since the last one."""

from dataclasses import dataclass

MOST_CHANGES = 3  # when more things than this change at once, they are counted and not listed


@dataclass(frozen=True)
class LabAtRest:
    """A lab at rest. `facts` has a sentence for each handle and slider, under its name."""

    facts: dict[str, str]
    readout: str
    success: str


def news(before: LabAtRest, after: LabAtRest) -> list[list[str]]:
    """Pairs of a subject and a sentence. The subject is empty, or names a handle or a slider."""
    changed = [[name, fact] for name, fact in after.facts.items() if before.facts.get(name) != fact]
    added = len(after.facts) - len(before.facts)
    if added < 0:  # the later points have new numbers, and have not moved
        changed = [["", "Removed 1 point." if added == -1 else f"Removed {-added} points."]]
    elif len(changed) > MOST_CHANGES:
        changed = [["", f"{len(changed)} points or values changed."]]
    elif added:
        changed.insert(0, ["", "Added."])
    old_lines = before.readout.splitlines()
    changed += [["", line] for line in after.readout.splitlines() if line not in old_lines]
    if after.success and after.success != before.success:
        changed.append(["", f"Goal met. {after.success}"])
    if before.success and not after.success:
        changed.append(["", "The goal is no longer met."])
    return changed
