"""A Sphinx extension that typesets formulas as the book is built, which spares a phone the work.

Each becomes a drawing for the eye, and MathML for a screen reader.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from html import escape, unescape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.writers.html5 import HTML5Translator

from tools.chapters import ROOT

VERSION = "4.1.3"
MATHJAX = ROOT / "build" / f"mathjax-{VERSION}"
EX = 0.48  # in em. MathJax measures in ex, which would make sizes depend on the reader's font.
SMALLEST = 0.85  # a formula shrinks this far to fit, and then it scrolls
PENDING = re.compile(r"<(tex-inline|tex-display)>(.*?)</\1>", re.DOTALL)
PUNCTUATED = re.compile(
    r'([(“]*)(<span class="math"><tex-inline>[^<]*</tex-inline></span>)((?:-\w+|’s)?[.,;:?!)”]*)'
)


def _mathjax(formulas: Sequence[tuple[str, bool]]) -> tuple[list[list[str]], str]:
    if not (npm := shutil.which("npm")):
        raise SphinxError("The book needs npm, for MathJax. Install Node.js, and try again.")
    if not (MATHJAX / "package-lock.json").exists():
        packages = [f"mathjax@{VERSION}", f"@mathjax/mathjax-newcm-font@{VERSION}"]
        subprocess.run([npm, "install", "--silent", "--prefix", MATHJAX, *packages], check=True)
    node = subprocess.run(
        ["node", Path(__file__).with_name("typeset.cjs")],
        input=json.dumps(formulas),
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NODE_PATH": str(MATHJAX / "node_modules")},
    )
    if node.returncode:
        raise SphinxError(f"MathJax stopped: {node.stderr}")
    result = json.loads(node.stdout)
    return result["formulas"], result["glyphs"]


def _html(svg: str, mathml: str) -> str:
    def sized(found: re.Match[str]) -> str:
        depth, width, height = (EX * float(length) for length in found.groups())
        return (
            f'<svg aria-hidden="true" width="{width:.3f}em" height="{height:.3f}em" '
            f'style="vertical-align:{depth:.3f}em;--least:{SMALLEST * width:.3f}em"'
        )

    opening = r'<svg style="vertical-align: ([-\d.]+)[^>]*? width="([\d.]+)ex" height="([\d.]+)ex"'
    hidden = "<mjx-assistive-mml>" + re.sub(r">\s*\n\s*<", "><", mathml) + "</mjx-assistive-mml>"
    html = re.sub(opening, sized, svg).replace("</mjx-container>", f"{hidden}</mjx-container>")
    return re.sub(r' (data-[\w-]+|xmlns(:xlink)?|focusable|role)="[^"]*"', "", html)


def _unbroken(found: re.Match[str]) -> str:
    """A browser would break the line between a formula and its punctuation."""
    return f'<span class="unbroken">{found[0]}</span>' if found[1] or found[3] else found[0]


def typeset(pages: Sequence[str]) -> list[str]:
    """The pages, with each pending formula drawn, and with the outlines that it needs."""
    pending = sorted({formula for page in pages for formula in PENDING.findall(page)})
    drawn, glyphs = _mathjax([(unescape(tex), kind == "tex-display") for kind, tex in pending])
    html = {formula: _html(*forms) for formula, forms in zip(pending, drawn, strict=True)}
    outlines = {path[1]: path[0] for path in re.finditer(r'<path id="(.*?)".*?</path>', glyphs)}

    def finish(page: str) -> str:
        page = PENDING.sub(lambda found: html[found.groups()], PUNCTUATED.sub(_unbroken, page))
        used = "".join(outlines[key] for key in sorted(set(re.findall(r'"#(MJX-.*?)"', page))))
        return page.replace("<article", f'<svg display="none">{used}</svg><article', 1)

    return [finish(page) for page in pages]


def _inline(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(
        f'<span class="math"><tex-inline>{escape(node.astext())}</tex-inline></span>'
    )
    raise nodes.SkipNode


def _display(writer: HTML5Translator, node: nodes.math_block) -> None:
    """A number is set apart, so that on a narrow page it can drop below its formula."""
    tag = re.search(r"\\tag\{(.*?)\}", node.astext())
    tex = node.astext().replace(tag[0], "") if tag else node.astext()
    html = f'<div class="math"><tex-display>{escape(tex)}</tex-display></div>'
    if tag:
        html = f'<div class="numbered">{html}<span>({escape(tag[1])})</span></div>'
    writer.body.append(html)
    raise nodes.SkipNode


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        paths = sorted(Path(app.outdir).glob("*.html"))
        pages = typeset([path.read_text(encoding="utf-8") for path in paths])
        for path, page in zip(paths, pages, strict=True):
            path.write_text(page, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("formulas", (_inline, None), (_display, None))
    app.connect("build-finished", _finish)
