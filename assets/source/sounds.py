"""Synthesises the examples' effects and music into assets/sounds/."""
import subprocess
import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]
FOLDER = Path(__file__).resolve().parent.parent / "sounds"
RATE = 22050


def tone(seconds: float, start: float, end: float, shape: str, decay: float = 2.0) -> Samples:
    """A glide from one frequency to another that dies away."""
    share = np.linspace(0, 1, int(seconds * RATE), endpoint=False)
    phase = np.cumsum(start * (end / start) ** share) / RATE
    if shape == "noise":
        signal = np.random.default_rng(1).uniform(-1, 1, int(phase[-1]) + 1)[phase.astype(int)]
    elif shape == "square":
        signal = sum(np.sin(2 * np.pi * phase * k) / k for k in (1, 3, 5))
    else:
        signal = np.abs(phase % 1 * 4 - 2) - 1
    return signal * np.minimum(share * seconds / 0.004, 1) * (1 - share) ** decay


def note(number: int, seconds: float, shape: str, decay: float = 1.0) -> Samples:
    hertz = 440 * 2 ** ((number - 69) / 12)
    return tone(seconds, hertz, hertz, shape, decay)


def run(numbers: list[int], seconds: float) -> Samples:
    return np.concatenate([note(number, seconds, "square") for number in numbers])


def song(eighth: float, roots: list[int], melody: str) -> Samples:
    """A bar for each root. The melody has a word for each eighth: a MIDI note, `-` to hold it, or `.` to rest."""
    words, step = melody.split(), int(eighth * RATE)
    mix = np.zeros(step * len(words))

    def add(at: int, samples: Samples) -> None:
        mix[(at * step + np.arange(len(samples))) % len(mix)] += samples

    for at, word in enumerate(words):
        if word.isdigit():
            held = next(count for count, later in enumerate([*words[at + 1:], "."], 1) if later != "-")
            add(at, 0.2 * note(int(word), eighth * held, "square", 0.7))
        add(at, 0.3 * note(roots[at // 8] + (0, 12, 7, 12)[at % 4], eighth, "triangle"))
        add(at, 0.04 * tone(0.04, 9000, 9000, "noise"))
        if at % 2 == 0:
            add(at, 0.35 * tone(0.12, 150, 45, "triangle") if at % 4 == 0 else 0.12 * tone(0.1, 5000, 2500, "noise"))
    return mix


def drone(hertz: int, flutter: int) -> Samples:
    """A second of a buzz, which loops since both rates are whole."""
    time = np.arange(RATE) / RATE
    phase = 2 * np.pi * hertz * time + 0.8 * np.sin(2 * np.pi * flutter * time)
    return sum(np.sin(k * phase) / k for k in range(1, 9)) * (0.8 + 0.2 * np.sin(2 * np.pi * 3 * time))


def crackle() -> Samples:
    random = np.random.default_rng(2)
    sparks = random.uniform(-1, 1, RATE) * (random.random(RATE) < 0.0012)
    hiss = np.convolve(random.uniform(-1, 1, RATE), np.hanning(40) / 60, "same")
    return np.convolve(sparks, tone(0.012, 6000, 2000, "noise"), "same") + hiss


def write(name: str, samples: Samples) -> Path:
    path = FOLDER / f"{name}.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


EFFECTS = {
    "sting": 0.12 * tone(0.09, 1500, 600, "square"),
    "pop": 0.35 * tone(0.22, 4000, 400, "noise"),
    "boom": 0.6 * tone(1.1, 1800, 60, "noise"),
    "hurt": 0.4 * tone(0.4, 420, 70, "square", 1),
    "jump": 0.25 * tone(0.16, 260, 720, "square", 1),
    "coin": 0.22 * run([83, 88], 0.08),
    "gift": 0.25 * run([72, 76, 79, 84], 0.06),
    "win": 0.3 * run([72, 76, 79, 84, 79, 84, 88], 0.13),
    "lose": 0.3 * run([67, 63, 60, 55], 0.24),
    "swarm": 0.12 * drone(92, 11),
    "crackle": 0.4 * crackle(),
    "roar": 0.35 * tone(0.9, 130, 48, "square", 0.8) + 0.25 * tone(0.9, 900, 200, "noise", 0.8),
    "thud": 0.5 * tone(0.14, 170, 50, "triangle"),
}
SONGS = {
    "raid": song(0.2, [45, 45, 41, 43, 45, 41, 38, 40], """
        69 . 72 76 - 74 72 74  76 - 69 - . 67 69 72  77 - 76 72 - 69 72 77  79 - 74 71 - 74 76 79
        81 - 79 76 - 72 76 79  77 - 76 77 81 - 77 72  74 77 81 77 74 - 72 74  76 - 71 - 68 - 71 ."""),
    "stroll": song(0.24, [48, 43, 45, 41, 48, 43, 41, 43], """
        76 - 79 76 72 - 74 76  74 - 71 - 67 - . .  72 - 76 72 69 - 71 72  77 76 74 72 69 - . .
        76 79 84 - 79 - 76 79  83 - 79 - 74 - 76 77  81 - 77 - 72 74 76 77  79 - 74 - 71 - 74 ."""),
    "hive": song(0.27, [38, 38, 39, 38, 34, 36, 39, 33], """
        62 - - 65 69 - 68 -  69 - - - . . . .  63 - - 67 70 - 69 67  69 - 62 - . . . .
        70 - - 69 65 - 62 -  67 - - 64 60 - 64 67  70 - 67 - 63 - 67 70  69 - - - 61 - 64 ."""),
}

if __name__ == "__main__":
    for effect, sound in EFFECTS.items():
        write(effect, sound)
    for title, sound in SONGS.items():
        plain = write(title, sound)
        subprocess.run(["oggenc", "--quiet", "--serial", "1", "--quality", "2", str(plain)], check=True)
        plain.unlink()
