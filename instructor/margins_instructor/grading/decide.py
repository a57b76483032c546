"""`margins decide`: turn what the instructor typed into a decision that every run can apply."""

import argparse
from dataclasses import replace
from datetime import datetime

from margins_instructor.grading.grade import Records
from margins_instructor.grading.intake import decisions, names, roster
from margins_instructor.grading.intake.attribution import Submitter, attribute
from margins_instructor.grading.intake.copies import Reader, find_copies
from margins_instructor.grading.intake.decisions import Action, Decision
from margins_instructor.grading.intake.finder import Finder, as_typed, file_ids
from margins_instructor.grading.intake.identity import as_sender
from margins_instructor.grading.marks import lateness
from margins_instructor.grading.marks.policy import days, with_reason
from margins_instructor.platforms import gradebooks


def list_decisions(records: Records) -> None:
    recorded = decisions.load(records.assignment)
    for number, decision in enumerate(recorded, 1):
        print(f"{number:3}  {decision.summary}")
    if not recorded:
        print("No decision has been recorded.")


def undo(records: Records, number: int) -> None:
    recorded = decisions.load(records.assignment)
    if number > len(recorded):
        raise ValueError(f"There is no decision {number}. The decision `list` shows them.")
    undone = recorded.pop(number - 1)
    decisions.save(records.assignment, recorded)
    print(f"Undone: {undone.summary}.")


def record(records: Records, args: argparse.Namespace) -> None:
    assignment = records.assignment
    recorded = decisions.load(assignment)
    listed = roster.load(assignment)
    files = records.reader.store.files()
    table = attribute(files, listed.people, recorded, assignment.name)
    finder = Finder(table, files, assignment.name, has_roster=bool(listed.people))

    action = Action(args.action)
    about = recorded  # the decisions that this one could replace
    if action is Action.ASSIGN:
        students = [finder.student(text, may_be_new=True) for text in args.students]
        whom = " and ".join(student.name or student.id for student in students)
        decision = finder.work(Decision(action, f"assign {args.work} to {whom}"), args.work)
        decision = replace(decision, students=tuple(students))
    elif action is Action.REMOVE:
        decision = finder.work(Decision(action, f"remove {args.work}"), args.work)
    elif action is Action.COUNT:
        decision = _count(finder, args.work, records.reader)
    elif action is Action.ACCEPT:
        decision = _accept(finder.row_of(args.student), records.reader)
    elif action is Action.PENALTY:
        decision = _penalty(args, decisions.last(recorded, Action.PENALTY))
    elif action is Action.COLUMN:
        title = gradebooks.column_title(listed.platform, listed.table, assignment.name, args.title)
        decision = Decision(action, f"fill the column {title}", text=title)
    else:
        row = finder.row_of(args.student)
        about = row.decisions
        decision = _on_a_student(action, row, args, records.reader)

    replaced = [old for old in about if _replaces(decision, old)]
    kept = [old for old in recorded if old not in replaced]
    decisions.save(assignment, [*kept, decision])
    _say("Recorded", decision)
    for old in about:
        if old in replaced and old.summary != decision.summary:
            _say("It replaces", old)
        elif old in kept and decision.overrides(old):
            _say("It overrides", old)
        elif old in kept and old.action is action is Action.ADJUST:
            _say("This still counts too", old)
        elif old in kept and old.action is Action.EXCUSE and about is not recorded:
            _say("It has no effect until you undo this", old)


def _on_a_student(
    action: Action, row: Submitter, args: argparse.Namespace, reader: Reader
) -> Decision:
    """Lateness, an extension, an excuse or an adjustment."""
    assert row.person
    student = as_sender(row.person)
    decision = Decision(action, students=(student,), amount=args.amount, text=args.reason)
    decision = replace(decision, summary=_summary(decision, student.name or row.label))
    if action is Action.ADJUST:
        return replace(decision, whole_mark=not find_copies(row.hand_ins, reader))
    if action is Action.LATE:
        contents = {file.content for file in row.files if file.content}
        return replace(decision, contents=tuple(sorted(contents)))
    return decision


def _say(what: str, decision: Decision) -> None:
    print(names.printable(f"{what}: {decision.summary}."))


def _replaces(new: Decision, old: Decision) -> bool:
    """Whether both are on the same matter. So repeating a command does no harm."""
    if old.action is not new.action:
        return False
    if new.action is Action.ADJUST:
        return old.reason == new.reason or (old.whole_mark and not new.whole_mark)
    if new.action is Action.COUNT:
        return {*old.files, *old.passed_over} <= {*new.files, *new.passed_over}
    if new.action is Action.REMOVE and not new.files:
        return old.students == new.students
    return old.files == new.files


def _penalty(args: argparse.Namespace, before: Decision | None) -> Decision:
    """A new rate keeps the deadline."""
    due = before.due if before else ""
    if args.due:
        due = args.due.isoformat()
    summary = f"take {args.amount:g}% {'a day ' if args.per_day else ''}off late work"
    if due:
        summary += f", due {datetime.fromisoformat(due)}"
    return Decision(Action.PENALTY, summary, amount=args.amount, per_day=args.per_day, due=due)


def _count(finder: Finder, text: str, reader: Reader) -> Decision:
    """Choose a copy by the ref that a run printed, or by its notebook's ref or path."""
    found = {}
    for row in finder.submitters:
        copies = find_copies(row.hand_ins, reader)
        by_ref = [copy for copy in copies if copy.ref == text]
        by_file = [one for one in copies if one.file.id == text or one.file.path in as_typed(text)]
        for copy in by_ref or by_file:
            others = tuple(sorted({other.ref for other in copies} - {copy.ref}))
            summary = f"count {copy.file.short_name} ({copy.ref}) for {row.label}"
            found[copy.ref] = Decision(Action.COUNT, summary, files=(copy.ref,), passed_over=others)
    if not found:
        raise ValueError(f"{text!r} is no listed copy of {reader.master.name}.")
    if len(found) > 1:
        raise ValueError(f"{text!r} fits several copies, so give its ref: {', '.join(found)}.")
    return next(iter(found.values()))


def _accept(row: Submitter, reader: Reader) -> Decision:
    notebooks = [copy.file for copy in find_copies(row.hand_ins, reader)]
    if not notebooks:
        raise ValueError(f"The row {row.label!r} has no notebook to accept.")
    summary = f"accept the work of {row.label} as it is"
    change = lateness.last_change(row)
    return Decision(Action.ACCEPT, summary, files=file_ids(notebooks), text=change)


def _summary(decision: Decision, student: str) -> str:
    amount = decision.amount or 0
    summary = {
        Action.LATE: f"{student} was late by {days(amount)}",
        Action.EXTEND: f"extend {student}'s deadline" + (f" by {days(amount)}" if amount else ""),
        Action.EXCUSE: f"excuse {student}",
        Action.ADJUST: f"adjust {student}'s total by {amount:+g}",
    }[decision.action]
    return with_reason(summary, decision)
