"""Makes assets/noise.png, and the stone of assets/cave/ with its normal maps, from fields of heights."""
from pathlib import Path

import numpy as np
from PIL import Image

ASSETS = Path(__file__).resolve().parent.parent
RANDOM = np.random.default_rng(7)
Field = np.ndarray


def smoothstep(low: float, high: float, field: Field) -> Field:
    share = np.clip((field - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def noise(side: int, roughness: float) -> Field:
    """Clouds that tile, with every level from 0 to 1 equally common."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(side, 1 / side)] * 2))
    field = np.fft.ifft2(np.fft.fft2(RANDOM.random((side, side))) * (frequency + 2) ** (roughness - 3)).real
    return field.ravel().argsort().argsort().reshape(side, side) / field.size


def surface(color: Field, alpha: Field, height: Field) -> tuple[Image.Image, Image.Image]:
    """A picture and its normal map, in which green is up. The height is in pixels."""
    rightwards, downwards = ((np.roll(height, -1, axis) - np.roll(height, 1, axis)) / 2 for axis in (1, 0))
    normal = np.dstack([-rightwards, downwards, np.ones_like(height)])
    normal /= np.linalg.norm(normal, axis=2, keepdims=True)

    def picture(levels: Field) -> Image.Image:
        return Image.fromarray(np.dstack([levels, alpha * 255]).round().clip(0, 255).astype(np.uint8))

    return picture(color), picture(normal * 127 + 128)


def save(name: str, color: Field, alpha: Field, height: Field) -> None:
    (ASSETS / "cave").mkdir(exist_ok=True)
    for suffix, picture in zip(("", "_n"), surface(color, alpha, height)):
        picture.save(ASSETS / "cave" / f"{name}{suffix}@2x.png", optimize=True)


def floor(side: int = 256, across: int = 5) -> None:
    """Cobbles: the cells around scattered points, on a surface that wraps."""
    points = (np.indices((across, across)).reshape(2, -1).T + RANDOM.uniform(0.1, 0.9, (across**2, 2))) * side / across
    ways = (np.indices((side, side)).transpose(1, 2, 0)[:, :, None] - points + side / 2) % side - side / 2
    distances = np.linalg.norm(ways, axis=3)
    nearest = distances.min(axis=2, keepdims=True)
    # A soft minimum over the other cells rounds the corners.
    gap = -4 * np.log(np.exp((nearest - distances) / 4).sum(axis=2) - 1 + 1e-9)
    stone, grain = smoothstep(0, 4, gap), noise(side, 1.4)
    tints = np.array([186, 178, 172]) * RANDOM.uniform(0.75, 1.05, (across**2, 1)) + RANDOM.uniform(-5, 5, (across**2, 3))
    color = tints[distances.argmin(axis=2)] * (0.92 + 0.12 * grain)[..., None]
    color = color * stone[..., None] + np.array([62, 66, 58]) * (1 - stone[..., None])
    save("floor", color, np.ones((side, side)), 4 * smoothstep(0, 15, gap) + 0.9 * grain)


def block(name: str, side: int, power: float, tint: tuple[int, int, int]) -> None:
    """A bevelled slab with a groove. It is round if the power is 2, and squarer above that."""
    depth = side / 2 - 1 - (np.abs(np.indices((side, side)) - side / 2 + 0.5) ** power).sum(axis=0) ** (1 / power)
    groove, grain = 1 - smoothstep(0, 3.5, np.abs(depth - side / 5)), noise(side, 1.4)
    shade = (0.93 + 0.1 * grain) * (1 - 0.35 * groove) * (0.35 + 0.65 * smoothstep(1, 3.5, depth))
    height = 7 * smoothstep(0, 13, depth) - 2 * groove + 0.4 * grain
    save(name, np.array(tint) * shade[..., None], depth.clip(0, 1), height)


if __name__ == "__main__":
    Image.fromarray((noise(128, 0.8) * 255).astype(np.uint8)).save(ASSETS / "noise.png", optimize=True)
    floor()
    block("pillar", 88, 2, (226, 214, 196))
    block("slab", 112, 14, (204, 196, 200))
