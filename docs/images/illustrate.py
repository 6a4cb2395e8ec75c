#!/usr/bin/env python3
"""Runs each program of the manual that follows a picture in images/pages, and captures that picture again.

Its arguments are the names of pictures, if not all are wanted.
"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FRAMES = 90
ILLUSTRATED = re.compile(r"\(images/pages/([\w-]+)\.png\)\n\n```rust,\w+\n(.*?)```", re.DOTALL)


def link_arguments() -> list[str]:
    """An example is built with every feature that the manual uses, and with serde."""
    build = ["cargo", "build", "--workspace", "--example", "slingshot", "--message-format", "json-render-diagnostics"]
    messages = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    arguments = []
    for message in map(json.loads, messages.splitlines()):
        if message["reason"] == "compiler-artifact" and (name := message["target"]["name"]) in ("multiplane", "serde"):
            library = Path(message["filenames"][0])
            arguments += ["--extern", f"{name}={library}", "-L", str(library.parent)]
    return arguments


def main() -> None:
    link = link_arguments()
    for page in sorted((ROOT / "docs").glob("*.md")):
        for name, source in ILLUSTRATED.findall(page.read_text()):
            if sys.argv[1:] and name not in sys.argv[1:]:
                continue
            picture = ROOT / "docs" / "images" / "pages" / f"{name}.png"
            print(picture.relative_to(ROOT), flush=True)
            with tempfile.TemporaryDirectory() as folder:
                program = Path(folder) / "program"
                subprocess.run(["rustc", "--edition=2024", "-", "-o", program, *link], input=source, text=True, check=True)
                subprocess.run([program, "--headless", "--frames", str(FRAMES), "--capture", picture], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
