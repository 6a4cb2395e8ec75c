"""Makes the platformer's pixel art and its level, in assets/platformer/."""
import json
import math
import random
from pathlib import Path

from PIL import Image, ImageDraw

FOLDER = Path(__file__).resolve().parent.parent / "platformer"
INKS = {
    "k": "#2b1b24", "y": "#ffc933", "o": "#f29a1f", "c": "#fff3d6", "b": "#8a5533", "t": "#b5793f", "d": "#5e3a2a",
    "l": "#9ccf5a", "g": "#5fa84a", "m": "#2f7a4d", "r": "#e8504a", "s": "#6ec3e8", "n": "#3a4f9a",
}
CUB = """
...kk.....kk..
..ktbk...ktbk.
..kbbkkkkkbbk.
..kttttttttbk.
.kttttkttktbk.
.kttttkttkttk.
.kbttttccckck.
.kbbtttccccck.
..kbbbttcckk..
..krrrrrrrk...
.krkbbttttbk..
..kkbbtccttk..
...kbbtcctk..."""
LEGS = {
    "stand": "...kbbkkbbk...\n...kttk.kttk..\n...kkkk.kkkk..",
    "apart": "..kbbkkkkbbkk.\n.kttk....kttk.\n.kkk......kk..",
    "pass": "....kbbbbk....\n.....ktttk....\n.....kkkkk....",
    "tuck": "..kttkkkttk...\n..kkk...kkk...\n..............",
}
BEETLE = """
.....kkkkk.....
...kksscsskk...
..ksscsssssnk..
.kkksssssssnnk.
kckkkssssnnnnk.
kkckknnnnnnnnk.
.kkkkkkkkkkkk.."""
HIVE = """
......kkkk......
....kkyyyykk....
...kycyyyyyok...
...koooooooook..
..kycyyyyyyyok..
.kyyyyyyyyyyyok.
.kooooooooooook.
kycyyyyyyyyyyyok
kyyyyykkkkyyyyok
koooookkkkoooook
.kyyyykkkkyyyok.
.kyyyyykkyyyyok.
..kooooooooook..
...kkkkkkkkkk..."""
FLOWER = "..r..\n.ryr.\n..r..\n..m.g\ng.mg.\n.gm.."
# `/` and `L` are slopes, `=` is a plank, and `-` is where the ferry crosses from.
LEVEL = """
....................................................................................................................
....................................................................................................................
....................................................................................................................
....................................................................................................................
.......................................................o.o.o........................................................
......................................................======........................................................
......................o.o.o...............................................o.o.o.....................................
.....................======......................====....................======.....................................
..........................................o.o.............................................................G....f....
.................===...........oo........f...f.....................===............................/#################
..........o.o........................../#######L.............o.o.......................o.o......./##################
..P...f..........f...#....e...#......./#########L.#....e....#...f......e.....#...f...........f../###################
###############################..#############################..####################-.......########################
###############################..#############################..####################........########################""".split()


def pixels(rows: str) -> Image.Image:
    lines = rows.split()
    picture = Image.new("RGBA", (len(lines[0]), len(lines)))
    for y, line in enumerate(lines):
        for x, ink in enumerate(line):
            if ink in INKS:
                ImageDraw.Draw(picture).point((x, y), INKS[ink])
    return picture


def cell(picture: Image.Image) -> Image.Image:
    """The picture standing in the middle of 16x16."""
    square = Image.new("RGBA", (16, 16))
    square.paste(picture, ((16 - picture.width) // 2, 16 - picture.height))
    return square


def coin(half_width: int) -> Image.Image:
    picture = Image.new("RGBA", (16, 16))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((7 - half_width, 3, 8 + half_width, 12), INKS["y" if half_width > 1 else "o"], INKS["k"])
    pen.line((7, 6, 7, 9), INKS["c"])
    return picture


def strip(cells: list[Image.Image]) -> Image.Image:
    sheet = Image.new("RGBA", (16 * len(cells), 16))
    for at, picture in enumerate(cells):
        sheet.paste(picture, (16 * at, 0))
    return sheet


def actors() -> None:
    """One sheet, listed as Aseprite would list it."""
    def cub(legs: str, crouch: bool = False) -> Image.Image:
        return cell(pixels("\n".join(CUB.split()[:-1] if crouch else CUB.split()) + "\n" + LEGS[legs]))

    tags = {
        "idle": (400, [cub("stand"), cub("stand", True)]),
        "run": (90, [cub("apart"), cub("stand", True), cub("pass"), cub("stand", True)]),
        "jump": (100, [cub("tuck")]),
        "beetle": (150, [cell(pixels(f"{BEETLE}\n{legs}")) for legs in ("..k...k...k....", "....k...k...k..")]),
        "coin": (120, [coin(half) for half in (4, 3, 1, 3)]),
        "hive": (100, [cell(pixels(HIVE))]),
    }
    frames, listed = [], []
    for name, (duration, cells) in tags.items():
        listed.append({"name": name, "from": len(frames), "to": len(frames) + len(cells) - 1, "direction": "forward"})
        for at in range(len(cells)):
            area = {"x": 16 * len(frames), "y": 0, "w": 16, "h": 16}
            frames.append({"filename": f"{name} {at}", "frame": area, "duration": duration})
    strip([picture for _, cells in tags.values() for picture in cells]).save(FOLDER / "actors.png")
    (FOLDER / "actors.json").write_text(json.dumps({"frames": frames, "meta": {"frameTags": listed}}) + "\n")


def ground(tops: list[int] | None, left: bool = False, right: bool = False) -> Image.Image:
    """Earth, with grass from the row that `tops` gives for each column, and an edge on each side that is open."""
    picture, chance = Image.new("RGBA", (16, 16), INKS["b"]), random.Random(3)
    pen = ImageDraw.Draw(picture)
    for at in range(7):
        x, y = chance.randrange(14), chance.randrange(16)
        pen.line((x, y, x + 1, y), INKS["dt"[at % 2]])
    for x, top in enumerate(tops or []):
        depth = 4 + (0, 1, 1, 0, 0, 1, 2, 1)[x % 8]
        for ink, end in (("d", depth + 1), ("m", depth), ("g", depth - 1), ("l", 1), ("k", 0)):
            pen.line((x, top, x, top + end), INKS[ink])
        if top > 0:
            pen.line((x, 0, x, top - 1), (0, 0, 0, 0))
    for x in [0] * left + [15] * right:
        pen.line((x, 0, x, 15), INKS["k"])
    return picture


def tiles() -> None:
    plank = Image.new("RGBA", (16, 16))
    plank.paste(pixels("k" * 16 + " " + "ttttttttttttttdt tdttttttttttdtdt bbbbbbbbbbbbbbdb " + "k" * 16))
    earth = [ground([0] * 16 if at & 1 else None, bool(at & 2), bool(at & 4)) for at in range(8)]
    slope, under_slope = (ground([start - x for x in range(16)]) for start in (15, -1))
    strip([*earth, plank, cell(pixels(FLOWER)), slope, under_slope]).save(FOLDER / "tiles.png")
    strip([plank] * 3).crop((0, 0, 48, 5)).save(FOLDER / "ferry.png")


def ridge(name: str, height: int, inks: tuple[str, str], waves: list[tuple[int, int]]) -> None:
    """A skyline that meets itself at the sides. Each wave is a count and a height."""
    picture = Image.new("RGBA", (320, height))
    pen = ImageDraw.Draw(picture)
    for x in range(320):
        top = round(sum(size * (1 - abs(math.sin(math.pi * count * x / 320 + count))) for count, size in waves))
        pen.line((x, top, x, height), inks[0])
        pen.line((x, top, x, top + 1), inks[1])
    picture.save(FOLDER / f"{name}.png")


def clouds() -> None:
    picture = Image.new("RGBA", (320, 64))
    pen = ImageDraw.Draw(picture)
    for x, y in ((20, 26), (130, 52), (235, 20)):
        for left, radius in ((0, 7), (9, 12), (27, 9), (40, 5)):
            pen.pieslice((x + left, y - radius, x + left + 2 * radius, y + radius), 180, 360, "#eefafc")
    picture.save(FOLDER / "clouds.png")


def tile_at(x: int, y: int) -> int:
    def is_open(column: int, row: int) -> bool:
        return 0 <= column < len(LEVEL[0]) and LEVEL[row][column] not in "#/L"

    mirrored = 1 << 31
    if LEVEL[y][x] == "#" and LEVEL[y - 1][x] in "/L":
        return 12 + mirrored * (LEVEL[y - 1][x] == "L")
    if LEVEL[y][x] == "#":
        return 1 + is_open(x, y - 1) + 2 * is_open(x - 1, y) + 4 * is_open(x + 1, y)
    return {"=": 9, "f": 10, "/": 11, "L": 11 + mirrored}.get(LEVEL[y][x], 0)


def level() -> None:
    size = f'width="{len(LEVEL[0])}" height="{len(LEVEL)}"'
    cells = ",\n".join(",".join(str(tile_at(x, y)) for x in range(len(row))) for y, row in enumerate(LEVEL))
    classes = {"P": "start", "o": "coin", "e": "beetle", "G": "hive"}
    marks = [(classes[mark], x, y) for y, row in enumerate(LEVEL) for x, mark in enumerate(row) if mark in classes]
    objects = "".join(
        f'  <object id="{number}" name="{kind}" type="{kind}" x="{16 * x + 8}" y="{16 * y + 16}"><point/></object>\n'
        for number, (kind, x, y) in enumerate(marks, 1))
    column, row = next((line.index("-"), y) for y, line in enumerate(LEVEL) if "-" in line)
    crossing = 16 * (LEVEL[row].index("#", column) - column) - 48
    objects += (f'  <object id="{len(marks) + 1}" name="ferry" type="ferry" x="{16 * column + 24}" y="{16 * row}">'
                f'<polyline points="0,0 {crossing},0"/></object>\n')
    planes = "".join(
        f' <imagelayer name="{name}" offsety="{top}" parallaxx="{ratio}" parallaxy="{ratio}" repeatx="1">'
        f'<image source="{name}.png"/></imagelayer>\n'
        for name, top, ratio in (("clouds", 48, 0.1), ("peaks", 96, 0.25), ("woods", 146, 0.5)))
    (FOLDER / "level.tmx").write_text(f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16" parallaxoriginx="160" \
parallaxoriginy="134" backgroundcolor="#6ec3e8">
 <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="12" columns="12">
  <image source="tiles.png" width="192" height="16"/>
  <tile id="8"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
  <tile id="9"><properties><property name="solid" type="bool" value="false"/></properties></tile>
  <tile id="10"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
 </tileset>
{planes} <layer name="ground" {size}>
  <data encoding="csv">
{cells}
</data>
 </layer>
 <objectgroup name="things">
{objects} </objectgroup>
</map>
""")


if __name__ == "__main__":
    actors()
    tiles()
    clouds()
    ridge("peaks", 140, ("#8fb0cf", "#d3f0f5"), [(3, 34), (7, 16)])
    ridge("woods", 110, ("#3f8c6b", "#6fb884"), [(2, 14), (19, 9), (31, 4)])
    level()
