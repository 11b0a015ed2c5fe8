"""Follow the reader's advice as a user would, from its words alone."""

import ast
import re


def offered(message):
    """The arguments that a message tells the user to give, as Python would take them."""
    item = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+|None)"""
    value = rf"(?:column|outcomes|kind)=(?:{item}|\[{item}(?:, {item})*\])"
    for said in re.findall(rf"(?:[Ss]ay| or) ((?:{value})(?:, {value})*)", message):
        call = ast.parse(f"f({said})", mode="eval").body
        yield {word.arg: ast.literal_eval(word.value) for word in call.keywords}
