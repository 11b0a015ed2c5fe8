"""Read a reading's counts, and the answers that a question offers."""

import re


def found(reading):
    return ", ".join(f"{a} {b}" for a, b in zip(reading.labels, reading.counts, strict=True))


def offered(message):
    """The arguments of each answer, with what the message says that they give."""
    if not (said := re.search(r" Say (\w+=.*)\. That gives (.*)\.$", message)):
        return []
    answers = [eval(f"dict({answer})") for answer in re.split(r" or (?=\w+=)", said[1])]
    return list(zip(answers, said[2].split("; or "), strict=True))
