#!/usr/bin/env python3
"""Makes a static site in which each example runs beside its source.

Usage: build.py FOLDER_OF_WASM_FILES OUT_FOLDER. It needs Pygments, and what web/bundle does.
"""
import html
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import RustLexer

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FORMATTER = HtmlFormatter(style="gruvbox-dark", nobackground=True)
FIRST = ["hive", "honey-raid", "platformer", "slingshot", "cards"]
# The stored pictures that are not named after their examples.
PICTURES = {"cards": "cards-table"}


def sources(example: Path) -> list[Path]:
    """The file that has `main` comes first."""
    return sorted(example.glob("*.rs"), key=lambda path: (path.name != "main.rs", path)) if example.is_dir() else [example]


def description(example: Path) -> list[str]:
    """The paragraphs of its opening comment, as HTML."""
    comment = "\n".join(re.findall(r"^//! ?(.*)", sources(example)[0].read_text(), re.MULTILINE))
    return [re.sub(r"`(.*?)`", r"<code>\1</code>", html.escape(paragraph)) for paragraph in comment.split("\n\n")]


def page(title: str, kind: str, body: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="style.css">
<body class="{kind}">
{body}
</body>
</html>
"""


def example_page(example: Path) -> str:
    name = example.stem
    about = "".join(f"<p>{paragraph}</p>" for paragraph in description(example))
    listings = "".join(
        f"<details open><summary>{path.name}</summary>{highlight(path.read_text(), RustLexer(), FORMATTER)}</details>"
        for path in sources(example)
    )
    game = f'<iframe src="{name}/" title="{name}" allow="autoplay; fullscreen; gamepad" onload="this.focus()"></iframe>'
    header = f'<header><h1><a href="./">multiplane</a> / {name}</h1>{about}</header>'
    return page(f"{name} · multiplane", "example", f"<main>{header}{game}</main><aside>{listings}</aside>")


def card(example: Path) -> str:
    name = example.stem
    summary = re.split(r"(?<=\.)\s", description(example)[0])[0]
    return f'<a href="{name}.html"><img src="{name}.png" alt="" loading="lazy"><h2>{name}</h2><p>{summary}</p></a>'


def main() -> None:
    built, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    examples = sorted((ROOT / "examples").iterdir(), key=lambda path: ([*FIRST, path.stem].index(path.stem), path))
    for example in examples:
        name = example.stem
        subprocess.run([ROOT / "web" / "bundle", built / f"{name}.wasm", ROOT / "assets", out / name], check=True)
        shutil.copy(ROOT / "tests" / "pictures" / "examples" / f"{PICTURES.get(name, name)}.png", out / f"{name}.png")
        (out / f"{name}.html").write_text(example_page(example), encoding="utf-8")
    heading = "<header><h1>multiplane</h1><p>A 2D game engine for Rust. Each example runs here, beside its source.</p></header>"
    cards = "".join(map(card, examples))
    (out / "index.html").write_text(page("multiplane", "index", f"{heading}<nav>{cards}</nav>"), encoding="utf-8")
    (out / "style.css").write_text((HERE / "style.css").read_text() + FORMATTER.get_style_defs(".highlight"))
    print(out)


if __name__ == "__main__":
    main()
