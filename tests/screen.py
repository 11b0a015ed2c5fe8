"""Read and work the widgets of an explorer, a data box or a report, as a reader would."""

import datetime

import ipywidgets


def parts(thing):
    widget = thing if isinstance(thing, ipywidgets.Widget) else thing._widget
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def html(thing):
    """All that is written on the screen, without the style sheet."""
    shown = (part.value for part in parts(thing) if isinstance(part, ipywidgets.HTML))
    return "".join(text for text in shown if "<style" not in text and " hidden>" not in text)


def find(thing, label):
    (found,) = [part for part in parts(thing) if getattr(part, "description", "") == label]
    return found


def readout(thing):
    return next(part for part in parts(thing) if isinstance(part, ipywidgets.Text))


def upload(box, name, content):
    button = next(part for part in parts(box) if isinstance(part, ipywidgets.FileUpload))
    file = {"name": name, "type": "", "size": len(content)}
    if ipywidgets.__version__ < "8":
        button.metadata, button.data = [file], [content]
        button._counter += 1
    else:
        when = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)
        button.value = ({**file, "last_modified": when, "content": memoryview(content)},)
