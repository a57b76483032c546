"""Follow a route to a lab's goal, in the names that a screen reader gives.

Each lesson's file in tests/lessons/ has its `TABLE_ROUTES`, a list of steps for each of its labs.
A step is (PRESS, button), (PLAY, button), which runs until the goal is met, (field, text), or
(row, text, text) for the two fields of a row. A name is given by its beginning.
"""

from tests.labs.driving import press, send

PRESS = "press"
PLAY = "play"
MOST_PLAY_STEPS = 200


def follow(lab, route):
    """Take the steps with no browser, by the events that the table's fields and buttons send."""
    send(lab, "table", open=True)
    for name, *texts in route:
        rows = [row for table in lab.frame["tables"] for row in table["rows"]]
        if name == PLAY:
            for _ in range(MOST_PLAY_STEPS):
                if press(lab, texts[0]).success:
                    break
        elif name == PRESS:
            send(lab, **_buttons(lab, rows)[texts[0]])
        else:
            cells = [cell for row in rows for cell in row["cells"] if "event" in cell]
            named = [cell for cell in cells if cell["label"].startswith(name)]
            for cell, text in zip(named, texts, strict=False):
                send(lab, **cell["event"], text=text)
    assert lab.frame["success"], f"{lab.name}: {lab.frame['query']}, {lab.frame['readout']}"


def _buttons(lab, rows):
    events = {button["label"]: button["event"] for row in rows for button in row["buttons"]}
    for control in lab.frame["controls"]:
        for index, option in enumerate(control.get("options", [])):
            events[option] = control["event"] | {"index": index}
    return events
