"""Record chapter 6's explorer for the README: ``python -m tools.animation``."""

from typing import Any

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from bayesinv.teaching import Explorer, colours
from tools import chapters

BAR = 64
FONT = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 21)


def _frame(explorer: Explorer, values: dict[str, Any]) -> Image.Image:
    """The explorer's own picture, under a drawing of where its sliders stand."""
    picture = explorer.frame(**values).image
    image = Image.new("RGB", (picture.width, picture.height + BAR), "white")
    image.paste(picture, (0, BAR))
    pen, middle, left = ImageDraw.Draw(image), BAR // 2, 20
    for name, control in explorer.controls.items():
        pen.text((left, middle), control.label, "black", FONT, anchor="lm")
        start = left + pen.textlength(control.label, FONT) + 24
        x = start + 270 * control.stops.index(values[name]) / (len(control.stops) - 1)
        pen.line((start, middle, start + 270, middle), colours.GUIDE, 6)
        pen.circle((x, middle), 12, colours.DATA if name == "n" else "white", "#555555", 2)
        pen.text((start + 290, middle), f"{values[name]:,}", "black", FONT, anchor="lm")
        left = start + 410
    return image.resize((900, round(image.height * 900 / image.width)), Image.Resampling.LANCZOS)


def main() -> None:
    chapter = chapters.run(chapters.ROOT / "notebooks" / "06-fair-or-dont-know.ipynb")
    explorer = chapter.names["fair_or_dont_know"]
    horizons, sizes = (explorer.controls[name].stops for name in "mn")
    legs = [
        [{"m": m, "n": 20} for m in horizons if 10 <= m <= 2000],
        [{"m": 2000, "n": n} for n in sizes if n > 20],
    ]
    frames = [_frame(explorer, values) for leg in legs for values in leg]
    pauses = [110] * (len(legs[0]) - 1) + [1300] + [350] * (len(legs[1]) - 1) + [1800]
    target = chapters.ROOT / "docs" / "sliders.gif"
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    print(f"wrote {target.name}: {len(frames)} frames, {target.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
