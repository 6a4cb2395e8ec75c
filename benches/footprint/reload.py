#!/usr/bin/env python3
"""Times `cargo multiplane live` from a saved change to the next picture, after five minutes of honey-raid.

Run it in a package that has that example. It prints the median of five changes, and the build's share of that one.
"""
import re
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

FRAMES = 5 * 60 * 60
SOURCE = Path("examples/honey-raid/raid.rs")
RECORDING = Path("target/multiplane/live/honey-raid/recording")


def playing() -> Iterator[str]:
    """The bee weaves from side to side, and Enter starts the next raid as soon as one has ended."""
    yield 'start 1 480 720 false "Honey Raid"'
    for frame in range(FRAMES):
        if frame % 30 == 0:
            yield from ("button Enter 1 0", "button Enter 0 0")
        if frame % 60 == 0:
            down, up = ("Left", "Right") if frame % 120 == 0 else ("Right", "Left")
            yield from (f"button {up} 0 0", f"button {down} 1 0")
        yield "frame 0.016666668"


def recording() -> bytes:
    lines = "".join(f"{line}\n" for line in playing()).encode()
    return f"multiplane-recording 2 {len(lines):016} {zlib.crc32(lines):08x}\n".encode() + lines


def wait_for(pattern: str, output: Iterator[str]) -> re.Match[str]:
    for line in output:
        if re.match(r"error|multiplane: (starting afresh|paused)|\s*Waiting", line):
            sys.exit(line)
        if found := re.search(pattern, line):
            return found
    sys.exit("the tool has ended")


def main() -> None:
    SOURCE.touch()
    command = [sys.argv[1], "live", "--example", "honey-raid"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as live:
        assert live.stderr
        try:
            wait_for("Compiling", live.stderr)
            RECORDING.write_bytes(recording())
            wait_for("Playing", live.stderr)
            times = []
            for change in range(5):
                # Another colour for the sparks, which leaves the course of the game as it was.
                text = re.sub(r"color\.\.Color::[^)]*\)+", f"color..Color::hex(0xfffff{change}))", SOURCE.read_text())
                saved = time.monotonic()
                SOURCE.write_text(text)
                build = float(wait_for(r"the build took ([\d.]+)", live.stderr)[1])
                times.append((time.monotonic() - saved, build))
        finally:
            live.terminate()
    assert RECORDING.read_bytes().count(b"\nframe ") > FRAMES
    print("{:.2f} s, of which the build is {:.2f} s".format(*sorted(times)[2]))


if __name__ == "__main__":
    main()
