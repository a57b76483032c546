"""Downloads in the words and the layout of Moodle 4.5.5. The people are invented."""

import csv
import io
import zipfile
from datetime import datetime

from tests.coursework.office import as_bytes

DUE = "Monday, 28 December 2026, 5:00 PM"
ON_TIME = "Submitted for grading -  - "
LATE = "Submitted for grading - 1 day 3 hours late -  - "
EXTENDED = (
    "Submitted for grading - Extension granted until: Thursday, 31 December 2026, 5:00 PM -  - "
)
DRAFT = "Draft (not submitted) -  - "
NOTHING = "No submission - Assignment is overdue by: 4 days 16 hours -  - "
MONDAY = "Monday, 28 December 2026, 12:00 PM"
TUESDAY = "Tuesday, 29 December 2026, 8:00 PM"
WEDNESDAY = "Wednesday, 30 December 2026, 5:00 PM"


def dated(files, day, own=None):
    """A zip whose files were uploaded on that day of January, unless they have their `own`."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            date = (2027, 1, (own or {}).get(name, day), 9, 19, 12)
            archive.writestr(zipfile.ZipInfo(name, date), as_bytes(file))
    return content.getvalue()


def january(day, hour=9):
    """With the minute of `dated`."""
    return f"{datetime(2027, 1, day, hour, 19):%A, %d %B %Y, %I:%M %p}"


def folder(name, number, file="quiz.ipynb"):
    owner = name.replace("'", "") + (f"_{number}" if number else "")
    return f"{owner}_assignsubmission_file/{file}"


def row(number, name, status=ON_TIME, time=MONDAY, **cells):
    return {"number": number, "name": name, "status": status, "time": time} | cells


def sheet(*rows, blind=False, maximum="100.00"):
    """The columns of dates appear if anyone has a `due` of their own, as those of groups do."""
    columns = {"Identifier": lambda row: f"Participant {row['number']}"}
    if not blind:
        columns["Full name"] = lambda row: row["name"]
        columns["Email address"] = lambda row: f"p{row['number']}@example.org"
    columns["Status"] = lambda row: row["status"]
    if any("due" in row for row in rows):
        columns["Allow submissions from"] = lambda row: ""
        columns["Due date"] = lambda row: row.get("due", DUE)
        columns["Cut-off date"] = lambda row: ""
    if any("group" in row for row in rows):
        columns["Group"] = lambda row: row["group"]
    columns |= {
        "Grade": lambda row: row.get("grade", ""),
        "Maximum grade": lambda row: maximum,
        "Grade can be changed": lambda row: "Yes",
        "Last modified (submission)": lambda row: row["time"],
        "Last modified (grade)": lambda row: row.get("graded", "-"),
        "Feedback comments": lambda row: row.get("comment", ""),
    }
    text = io.StringIO()
    csv.writer(text).writerow(columns)
    csv.writer(text).writerows([cell(row) for cell in columns.values()] for row in rows)
    return text.getvalue().encode("utf-8-sig")
