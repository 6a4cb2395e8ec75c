"""Makes assets/comb/: the hive's tiles and props with their normal maps, and its level as a Tiled map."""
import numpy as np
from PIL import Image

from textures import ASSETS, Field, noise, smoothstep, surface

FOLDER = ASSETS / "comb"
# Of a cell, in points, each of which is two of the map's pixels. Its corners point up and down.
WIDTH, HEIGHT, ROW = 56, 64, 48
COLUMNS, ROWS = 50, 44
FLOORS, POOL, WALLS, FULL_CELL, SEAL = range(0, 4), 4, range(5, 9), 9, 10
Point = tuple[float, float]


def places(width: int, height: int) -> tuple[Field, Field]:
    """Of each pixel, from the middle."""
    y, x = np.indices((height, width)) + 0.5
    return x - width / 2, y - height / 2


def hexagon(x: Field, y: Field, rounding: float) -> Field:
    """Pixels inside the edge of a cell."""
    slant = np.hypot(HEIGHT / 2, WIDTH)
    gaps = np.stack([WIDTH - np.abs(x), (HEIGHT * WIDTH - np.abs(y) * WIDTH - np.abs(x) * HEIGHT / 2) / slant])
    mirrored = (HEIGHT * WIDTH - np.abs(y) * WIDTH + np.abs(x) * HEIGHT / 2) / slant
    return -rounding * np.log(np.exp(-gaps / rounding).sum(axis=0) + np.exp(-mirrored / rounding))


def mix(first: tuple[int, int, int] | Field, second: tuple[int, int, int] | Field, share: Field) -> Field:
    return np.array(first) * (1 - share[..., None]) + np.array(second) * share[..., None]


def tile(number: int) -> tuple[Image.Image, Image.Image]:
    x, y = places(2 * WIDTH, 2 * HEIGHT)
    depth, grain = hexagon(x, y, 3.5), noise(2 * HEIGHT, 1.2)[:, : 2 * WIDTH]
    if number in FLOORS or number == POOL:
        rim = 1 - smoothstep(1, 6, depth)
        color = mix(np.array((138, 118, 108)) * (0.93 + 0.045 * (number % 4)), (92, 72, 64), rim)
        color *= (0.93 + 0.12 * grain)[..., None]
        height = 1.6 * smoothstep(0, 9, depth) + 1.1 * grain
        if number == POOL:
            wet = smoothstep(9, 12, hexagon(x, y, 12) + 5 * grain)
            color, height = mix(color, (236, 150, 30), wet), height * (1 - wet) + 4 * smoothstep(8, 22, hexagon(x, y, 12))
    else:
        wax = (214, 84, 70) if number == SEAL else np.array((250, 200, 104)) * (0.9 + 0.033 * (number % 4))
        inside = hexagon(x, y, 7)
        color = mix((70, 36, 18), wax, smoothstep(0, 6, depth)) * (1 - 0.3 * np.exp(-(((inside - 11) / 2) ** 2)))[..., None]
        height = 7 * smoothstep(0, 8, depth) - 2.5 * smoothstep(7, 12, inside) + 0.7 * grain
        cap = smoothstep(10, 13, inside)
        if number == FULL_CELL:
            color = mix(color, mix((196, 84, 8), (255, 176, 30), smoothstep(10, 44, inside)), cap)
            color = mix(color, (255, 244, 210), 1 - smoothstep(5, 7, np.hypot(x + 14, 1.5 * (y + 19))))
        elif number == WALLS[-1]:
            color, cap = mix(color, mix((150, 92, 36), (54, 26, 14), smoothstep(10, 30, inside)), cap), -cap
        height += 11 * cap * np.sqrt(smoothstep(9, 52, inside))
    return surface(color, (hexagon(x, y, 0.3) + 1.5).clip(0, 1), height)


def crate() -> tuple[Image.Image, Image.Image]:
    x, y = places(84, 84)
    depth, grain = 41 - (x**12 + y**12) ** (1 / 12), noise(84, 1.0)[:, :1] * 0.7 + 0.3 * noise(84, 1.6)
    frame = np.maximum(1 - smoothstep(10, 12, depth), 1 - smoothstep(7, 9, np.abs(x - y)))
    seams = (1 - smoothstep(0, 1.6, np.abs((y + 7.5) % 15 - 7.5))) * (1 - frame)
    shade = (0.85 + 0.2 * grain) * (1 - 0.5 * seams) * (0.3 + 0.7 * smoothstep(1, 3, depth)) * (1 - 2 * frame * (1 - frame))
    height = 4 * smoothstep(0, 4, depth) + 3 * frame - seams + 0.5 * grain
    return surface(mix((170, 112, 66), (222, 170, 110), frame) * shade[..., None], depth.clip(0, 1), height)


def nest() -> tuple[Image.Image, Image.Image]:
    """A heap of eggs."""
    x, y = places(176, 176)
    eggs = [(12 * np.sqrt(n) * np.cos(2.4 * n), 12 * np.sqrt(n) * np.sin(2.4 * n), 21 - n / 4, 34 - n) for n in range(34)]
    domes = np.stack([np.sqrt((radius**2 - (x - ex) ** 2 - (y - ey) ** 2).clip(0)) for ex, ey, radius, _ in eggs])
    heights = np.where(domes > 0, domes + np.array([egg[3] for egg in eggs])[:, None, None] * 0.6, 0)
    top = np.take_along_axis(domes, heights.argmax(axis=0)[None], axis=0)[0]
    color = mix((44, 20, 60), mix((150, 96, 200), (232, 206, 250), smoothstep(9, 21, top)), smoothstep(4, 10, top))
    return surface(color, (domes.max(axis=0) / 4).clip(0, 1), 0.8 * heights.max(axis=0))


def save(name: str, density: str, pictures: list[tuple[Image.Image, Image.Image]]) -> None:
    for suffix, row in zip(("", "_n"), zip(*pictures)):
        Image.fromarray(np.hstack(row)).save(FOLDER / f"{name}{suffix}{density}.png", optimize=True)


# In points from the top-left corner. A chamber is a middle and a radius.
HOME, HALL, WEST, EAST, NORTH, DEN = (1400, 1800), (1400, 1220), (480, 1520), (2330, 1500), (620, 620), (2020, 480)
CHAMBERS = [(HOME, 230), (HALL, 300), (WEST, 330), (EAST, 330), (NORTH, 350), (DEN, 330)]
GATE = (1740, 860)
TUNNELS = [
    [HOME, HALL], [HALL, (950, 1330), WEST], [HALL, (1850, 1310), EAST], [HALL, (1090, 880), NORTH], [HALL, GATE, DEN],
    [WEST, (330, 1060), NORTH],
]
PILLARS = [(1260, 1150), (1540, 1150), (1400, 1340), (600, 1420), (380, 1620), (2230, 1400), (2440, 1600), (2450, 1380),
           (740, 720), (500, 500), (760, 480), (1880, 400), (2170, 560)]
POOLS = [(950, 1350), (2230, 1650), (520, 780), (1290, 1900)]
OBJECTS = {
    "start": [(1400, 1770)],
    "queen": [(1400, 1890)],
    "bear": [(2060, 440)],
    "nest": [(430, 1470), (2360, 1510), (600, 600)],
    "torch": [(1250, 1750), (1550, 1750), (1400, 1530), (1190, 1290), (1610, 1290), (1400, 1020), (830, 1390), (1960, 1350),
              (1020, 830), (340, 1060), (1660, 950), (1850, 620), (2030, 240), (2250, 440), (560, 1720), (2500, 1690)],
    "crate": [(1350, 1600), (1450, 1610), (1330, 1240), (1480, 1250), (1030, 1290), (1020, 1345), (1780, 1280), (1770, 1335),
              (1140, 950), (640, 1580), (2140, 1480), (840, 640), (1950, 560), (2120, 330), (1530, 1860)],
    "honey": [(1280, 1830), (1400, 1180), (260, 1480), (2560, 1500), (400, 640), (320, 1160)],
    "pollen": [(1520, 1800), (700, 1620), (2300, 1260), (620, 360)],
    "jelly": [(1560, 1060), (480, 1760)],
}


def distance(points: Field, start: Point, end: Point) -> Field:
    """To a segment."""
    way, offset = np.subtract(end, start), points - start
    share = (offset @ way / max(way @ way, 1)).clip(0, 1)
    return np.linalg.norm(offset - share[..., None] * way, axis=2)


def layer(name: str, tiles: Field) -> str:
    rows = ",\n".join(",".join(map(str, row)) for row in tiles + 1)
    return f' <layer name="{name}" width="{COLUMNS}" height="{ROWS}">\n  <data encoding="csv">\n{rows}\n</data>\n </layer>\n'


def level() -> str:
    random = np.random.default_rng(3)
    row, column = np.indices((ROWS, COLUMNS))
    middles = np.dstack([(column + 0.5 + row % 2 / 2) * WIDTH, row * ROW + HEIGHT / 2])

    def near(points: list[Point], reach: float) -> Field:
        return np.any([distance(middles, point, point) < reach for point in points], axis=0)

    def shuffled(tiles: list[int]) -> Field:
        return random.choice(tiles, (ROWS, COLUMNS))

    is_open = np.any([near([middle], radius + random.uniform(-22, 22, row.shape)) for middle, radius in CHAMBERS], axis=0)
    is_open |= np.any([distance(middles, *pair) < 88 for way in TUNNELS for pair in zip(way, way[1:])], axis=0)
    is_open &= ~near(PILLARS, 44)
    is_open |= near([point for points in OBJECTS.values() for point in points], 48)
    floor = np.where(is_open, np.where(near(POOLS, 75), POOL, shuffled([*FLOORS])), -1)
    walls = np.where(is_open, -1, shuffled([*WALLS, *WALLS[:3], FULL_CELL, FULL_CELL]))
    walls[is_open & (distance(middles, (GATE[0] - 100, GATE[1] - 85), (GATE[0] + 100, GATE[1] + 85)) < 42)] = SEAL
    things = [(kind, number, point) for kind, points in OBJECTS.items() for number, point in enumerate(points, 1)]
    objects = "".join(
        f'  <object id="{key}" name="{kind} {number}" type="{kind}" x="{2 * x}" y="{2 * y}"><point/></object>\n'
        for key, (kind, number, (x, y)) in enumerate(things, 1)
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="hexagonal" renderorder="right-down" width="{COLUMNS}" height="{ROWS}" tilewidth="{2 * WIDTH}" \
tileheight="{2 * HEIGHT}" hexsidelength="{4 * ROW - 2 * HEIGHT}" staggeraxis="y" staggerindex="odd" backgroundcolor="#120a08">
 <tileset firstgid="1" name="comb" tilewidth="{2 * WIDTH}" tileheight="{2 * HEIGHT}" tilecount="{SEAL + 1}" columns="{SEAL + 1}">
  <image source="tiles.png" width="{2 * WIDTH * (SEAL + 1)}" height="{2 * HEIGHT}"/>
  <tile id="{POOL}" type="pool"><properties><property name="cost" type="float" value="3"/></properties></tile>
  <tile id="{SEAL}" type="seal"/>
 </tileset>
{layer("floor", floor)}{layer("walls", walls)} <objectgroup name="things">
{objects} </objectgroup>
</map>
"""


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    save("tiles", "", [tile(number) for number in range(SEAL + 1)])
    save("crate", "@2x", [crate()])
    save("nest", "@2x", [nest()])
    (FOLDER / "level.tmx").write_text(level())
