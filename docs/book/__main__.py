"""Write the pages and frames to build/book-source, and have Sphinx make build/book of them."""

import re
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from sphinx.cmd.build import build_main

from docs.book import pages
from tools.chapters import CHAPTERS, ROOT

HERE = Path(__file__).parent
SOURCE, SITE = ROOT / "build" / "book-source", ROOT / "build" / "book"
MANUAL = [
    "installing",
    "teaching",
    "reading-your-data",
    "writing-a-model",
    "coverage",
    "performance",
    "adding-a-chapter",
    "repository",
]
PARTS = {
    "Part I: Zhu and Rohwer": "0[1-5]",
    "Part II: Hutter": "0[6-9]|10",
    "Part III: beyond the sources": "1[1-3]",
    "Part IV: other models": "1[4-9]|[2-9]",
    "Appendices": "[A-Z]",
}


def mathjax() -> bytes:
    """MathJax as one file that needs no fonts, so that it works from file://."""
    archive = ROOT / "build" / "mathjax-3.2.2.tgz"
    if not archive.exists():
        if not (npm := shutil.which("npm")):
            sys.exit("The book needs npm, to fetch MathJax. Install Node.js, and try again.")
        subprocess.run([npm, "pack", "--silent", "mathjax@3.2.2"], cwd=archive.parent, check=True)
    with tarfile.open(archive) as package:
        script = package.extractfile("package/es5/tex-svg-full.js")
        assert script is not None
        return script.read()


def contents() -> str:
    stems = [chapter.stem for chapter in CHAPTERS]
    groups = {part: [s for s in stems if re.match(numbers, s)] for part, numbers in PARTS.items()}
    groups["Manual"] = [*MANUAL, "reference"]
    return "".join(
        f"\n```{{toctree}}\n:hidden:\n:caption: {caption!r}\n\n" + "\n".join(names) + "\n```\n"
        for caption, names in groups.items()
    )


def main() -> int:
    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "static", SOURCE / "_static")
    (SOURCE / "_static" / "mathjax.js").write_bytes(mathjax())
    shutil.copy(HERE / "reference.rst", SOURCE)
    texts = {name: (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8") for name in MANUAL}
    with ProcessPoolExecutor(2) as pool:
        written = pool.map(partial(pages.chapter, site=SITE), CHAPTERS)
        for chapter, text in zip(CHAPTERS, written, strict=True):
            print("drew", chapter.stem, flush=True)
            texts[pages.name(chapter.stem)] = text
    texts["index"] += contents()
    for name, text in texts.items():
        (SOURCE / f"{name}.md").write_text(pages.relink(text), encoding="utf-8")
    cache = SOURCE / "_doctrees"
    status = build_main(["-W", "-q", "-c", str(HERE), "-d", str(cache), str(SOURCE), str(SITE)])
    if not status:
        print("The book is at", (SITE / "index.html").as_uri())
    return status


if __name__ == "__main__":
    sys.exit(main())
