"""Renders each SVG here to assets/NAME@2x.png, and packs each folder of SVGs into an atlas."""
import io
import json
import subprocess
from pathlib import Path

from PIL import Image

SOURCE = Path(__file__).resolve().parent
ASSETS = SOURCE.parent
SHEET_WIDTH = 1024
# Frames that the manual also loads as files of their own.
ALSO_LOOSE = [SOURCE / "boss" / f"{name}.svg" for name in ("bear_arm", "bee", "honey")]


def render(svg: Path, zoom: int = 2) -> Image.Image:
    png = subprocess.run(["rsvg-convert", "--zoom", str(zoom), str(svg)], check=True, capture_output=True).stdout
    return Image.open(io.BytesIO(png)).convert("RGBA")


def pack(folder: Path) -> None:
    """Trims the pictures and puts them on shelves, tallest first, listed as TexturePacker's JSON hash."""
    pictures = {svg.stem: render(svg) for svg in sorted(folder.glob("*.svg"))}
    boxes = {name: picture.getchannel("A").getbbox() for name, picture in pictures.items()}
    sheet, frames, x, y, bottom = Image.new("RGBA", (SHEET_WIDTH, 8192)), {}, 0, 0, 0
    for name in sorted(pictures, key=lambda name: boxes[name][1] - boxes[name][3]):
        kept = pictures[name].crop(boxes[name])
        if x + kept.width > SHEET_WIDTH:
            x, y = 0, bottom
        sheet.paste(kept, (x, y))
        size = {"w": kept.width, "h": kept.height}
        frames[name] = {
            "frame": {"x": x, "y": y, **size},
            "spriteSourceSize": {"x": boxes[name][0], "y": boxes[name][1], **size},
            "sourceSize": {"w": pictures[name].width, "h": pictures[name].height},
        }
        x, bottom = x + kept.width, max(bottom, y + kept.height)
    sheet.crop((0, 0, SHEET_WIDTH, bottom)).save(ASSETS / f"{folder.name}@2x.png", optimize=True)
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(frame)}" for name, frame in sorted(frames.items()))
    meta = json.dumps({"image": f"{folder.name}@2x.png"})
    (ASSETS / f"{folder.name}@2x.json").write_text(f'{{"frames": {{\n{lines}\n}}, "meta": {meta}}}\n')


def make_icon() -> None:
    """The icon that `cargo multiplane new` gives a game."""
    drop, icon = render(SOURCE / "boss" / "honey.svg", zoom=9), Image.new("RGBA", (256, 256))
    icon.paste(drop, ((icon.width - drop.width) // 2, (icon.height - drop.height) // 2))
    icon.save(ASSETS.parent / "cargo-multiplane" / "assets" / "icon.png", optimize=True)


if __name__ == "__main__":
    make_icon()
    for loose in [*SOURCE.glob("*.svg"), *ALSO_LOOSE]:
        render(loose).save(ASSETS / f"{loose.stem}@2x.png", optimize=True)
    for group in {svg.parent for svg in SOURCE.glob("*/*.svg")}:
        pack(group)
