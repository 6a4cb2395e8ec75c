"""Runs multiplane, the peers and the floor in one sitting, and writes the comparison into docs/performance.md.

Usage: compare.py WORKLOADS_EXECUTABLE PEERS_FOLDER [ROUNDS]

Every run is kept in PEERS_FOLDER/compare.jsonl.
"""
import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

DOCS = Path(__file__).resolve().parent.parent / "docs"
N = 100_000
Line = dict[str, Any]


class Target(NamedTuple):
    workload: str
    faster: float | None
    floor: tuple[str, str, float] | None = None


class GameTarget(NamedTuple):
    workload: str
    scene: str
    peer: str
    faster: float


GAME_TARGETS = [
    GameTarget("horde", "33,000 animated, flipped and sorted units, each with a shadow and a bar", "bevy", 8),
    GameTarget("horde", "The same", "macroquad", 1.5),
    GameTarget("large-world", "The same units, with 1% in view and 1% moving", "bevy", 10),
    GameTarget("labels", "10,000 labels, a tenth of them changing", "bevy", 5),
    GameTarget("circles", "100,000 moving circles", "macroquad", 10),
]
TARGETS = [
    Target("transform-all", 5, ("floor-poly", "transform-all", 2)),
    Target("transform-deep", 4, ("floor", "transform-deep", 3)),
    Target("transform-sparse", 25, ("floor", "transform-sparse", 3)),
    Target("actions", 15, ("floor", "actions", 8)),
    Target("batch-1tex", 5, ("floor-poly", "batch-1tex", 3)),
    Target("batch-8tex", 5, ("floor-poly", "batch-1tex", 3)),
    Target("batch-static", 25, ("floor", "batch-static", 2)),
    Target("batch-static-camera", None, ("floor", "batch-static", 3)),
    Target("collide", 3, ("floor", "collide", 1.8)),
    Target("churn-render", 20),
    Target("batch-1tex-frame", 1),
    Target("batch-8tex-frame", 1),
    Target("batch-static-frame", 1),
]
# The most that a million moving sprites may cost, as a multiple of the floor's fast form.
MILLION_GOAL = 2
GAMES = list(dict.fromkeys(target.workload for target in GAME_TARGETS))
QUICK = [target.workload for target in TARGETS if not target.workload.endswith("-frame")]
WHOLE = [target.workload for target in TARGETS if target.workload.endswith("-frame")]
OURS_ALONE = ["collide-swept", "collide-scenes", "frames", "tiles"]


def run(*command: str | Path) -> list[Line]:
    print("compare:", *command, file=sys.stderr)
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def measure(ours: Path, peers: Path, rounds: int) -> list[Line]:
    """The engines take turns at each group of workloads, round after round, so that a busy spell hits them alike."""
    floor, bevy, mine = [peers / "floor"], [peers / "bevy-peer"], [ours, "--n", str(N)]
    large = ["--n", str(10 * N), "--frames", "30"]
    batch = ["batch-1tex", "batch-8tex", "batch-static"]
    macroquad: list[str | Path] = ["xvfb-run", "-a", peers / "macroquad-peer"]
    turns: list[list[str | Path]] = []
    for workload in GAMES:
        rivals = [bevy if target.peer == "bevy" else macroquad for target in GAME_TARGETS if target.workload == workload]
        turns += [[*engine, "--frames", "30", workload] for engine in (*rivals, mine)]
    for workload in ("transform-all", "transform-sparse", "transform-deep", "actions"):
        turns += [[*engine, workload] for engine in (bevy, mine, floor)]
    turns += [[*bevy, "batch-static"], [*mine, *batch, "batch-static-camera"], [*floor, "batch-1tex", "batch-static"]]
    turns += [[*macroquad, *batch], [*mine, *WHOLE]]
    turns += [[engine, "--n", str(N), "collide"] for engine in (peers / "collide-peer", ours, *floor)]
    turns += [[*bevy, "churn"], [*mine, "churn-render", *OURS_ALONE], [ours, *large, *QUICK], [*floor, *large]]
    # Bevy is several times slower than macroquad at these, and takes minutes over them.
    lines = run(*bevy, *batch[:2])
    return lines + [line for _ in range(rounds) for turn in turns for line in run(*turn)]


def check_sums(lines: list[Line]) -> None:
    """Runs of one workload for as many frames must have done the same work."""
    for line in lines:
        same = (other for other in lines if all(other[key] == line[key] for key in ("workload", "n", "frames")))
        ours = next((other for other in same if other["engine"] == "multiplane"), line)
        if abs(line["checksum"] - ours["checksum"]) > (0 if line["workload"] == "collide" else line["n"] / 10_000):
            sys.exit(f"compare: the checksums disagree:\n{line}\n{ours}")


def best(lines: list[Line], workload: str, engines: str, n: int = N) -> Line | None:
    """The middle run of the fastest among the engines whose names match a pattern.

    An engine's fastest run would favour those whose runs are short enough to fit in a quiet spell.
    """
    runs: dict[str, list[Line]] = {}
    for line in sorted(lines, key=lambda line: line["median_ms"]):
        if (line["workload"], line["n"]) == (workload, n) and re.fullmatch(engines, line["engine"]):
            runs.setdefault(line["engine"], []).append(line)
    return min((own[len(own) // 2] for own in runs.values()), key=lambda line: line["median_ms"], default=None)


def time(milliseconds: float) -> str:
    return f"{milliseconds:.{max(0, 2 - math.floor(math.log10(milliseconds)))}f}"


def ratio(value: float, goal: float, met: bool) -> str:
    return f"{value:.{2 if value < 10 else 1}f}x ({goal:g}x{'' if met else ', **missed**'})"


def peer_of(lines: list[Line], workload: str) -> Line | None:
    return best(lines, workload, "(?!multiplane|floor).*")


def game_table(lines: list[Line]) -> list[str]:
    rows = ["| Workload | Scene | Median | 99th percentile | Peer | Faster by (goal) |", "| --- " * 6 + "|"]
    for target in GAME_TARGETS:
        ours, peer = best(lines, target.workload, "multiplane"), best(lines, target.workload, target.peer + ".*")
        assert ours and peer, target.workload
        faster = peer["median_ms"] / ours["median_ms"]
        cells = [f"`{target.workload}`", target.scene, time(ours["median_ms"]), time(ours["p99_ms"]),
                 f"{peer['engine']}, {time(peer['median_ms'])}", ratio(faster, target.faster, faster >= target.faster)]
        rows.append(f"| {' | '.join(cells)} |")
    return rows


def million(lines: list[Line]) -> str:
    ours, floor = (best(lines, "batch-1tex", engine, 10 * N) for engine in ("multiplane", "floor-poly"))
    assert ours and floor
    share = ours["median_ms"] / floor["median_ms"]
    return (f"With {10 * N:,} sprites `batch-1tex` takes {time(ours['median_ms'])} ms and the floor "
            f"{time(floor['median_ms'])}: {ratio(share, MILLION_GOAL, share <= MILLION_GOAL)}.")


def tables(lines: list[Line]) -> str:
    rows = [*game_table(lines), "", f"These have {N:,} nodes each.", "",
            "| Workload | Median | 99th percentile | Best peer | Faster by (goal) | Of the floor (goal) "
            "| Growth to 1,000,000 (goal) | The floor's growth |", "| --- " * 8 + "|"]
    for target in TARGETS:
        ours, peer = best(lines, target.workload, "multiplane"), peer_of(lines, target.workload)
        assert ours, target.workload
        median, cells = ours["median_ms"], [""] * 5
        if peer and target.faster:
            faster = peer["median_ms"] / median
            cells[:2] = f"{peer['engine']}, {time(peer['median_ms'])}", ratio(faster, target.faster, faster >= target.faster)
        if target.floor and (floor := best(lines, target.floor[1], target.floor[0])):
            cells[2] = ratio(median / floor["median_ms"], target.floor[2], median <= target.floor[2] * floor["median_ms"])
            if large := best(lines, target.floor[1], target.floor[0], 10 * N):
                cells[4] = f"{large['median_ms'] / floor['median_ms']:.1f}x"
        if large := best(lines, target.workload, "multiplane", 10 * N):
            cells[3] = ratio(large["median_ms"] / median, 13, large["median_ms"] <= 13 * median)
        rows.append(f"| `{target.workload}` | {time(median)} | {time(ours['p99_ms'])} | {' | '.join(cells)} |")
    rows += ["", million(lines), "", "| Workload that no peer has | Size | Median | 99th percentile |", "| --- | --- | --- | --- |"]
    others = [line for line in lines if line["engine"] == "multiplane" and line["workload"] not in GAMES + QUICK + WHOLE]
    for workload, n in dict.fromkeys((line["workload"], line["n"]) for line in others):
        if line := best(others, workload, "multiplane", n):
            rows.append(f"| `{workload}` | {n:,} | {time(line['median_ms'])} | {time(line['p99_ms'])} |")
    return "\n".join(rows)


def chart(lines: list[Line]) -> str:
    """Two bars a workload, the longer of them full width."""
    pairs = [(best(lines, name, "multiplane"), peer_of(lines, name)) for name in GAMES + QUICK + WHOLE]
    shapes, y = [], 14
    for ours, peer in pairs:
        if ours and peer:
            shapes.append(f'<text x="10" y="{y + 18}">{ours["workload"]}</text>')
            for line, color in ((ours, "#f29a1f"), (peer, "#8fb0cf")):
                width = max(1, 380 * line["median_ms"] / max(ours["median_ms"], peer["median_ms"]))
                shapes.append(f'<rect x="140" y="{y}" width="{width:.0f}" height="13" fill="{color}"/>'
                              f'<text x="{146 + width:.0f}" y="{y + 11}">{line["engine"]} {time(line["median_ms"])} ms</text>')
                y += 15
            y += 10
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{y}" font-family="sans-serif" font-size="12">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="#fff"/>', *shapes, "</svg>\n"])


def main() -> None:
    lines = measure(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 5)
    (Path(sys.argv[2]) / "compare.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    check_sums(lines)
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    adapter = next(line["adapter"] for line in lines if line["engine"] == "multiplane" and "adapter" in line)
    compiler = subprocess.run(["rustc", "--version"], check=True, capture_output=True, text=True).stdout.split()[1]
    machine = f"{os.cpu_count()} cores of an {processor[1] if processor else 'unknown processor'}, {adapter}, rustc {compiler}"
    text = f"Milliseconds a frame, on {machine}.\n\n{tables(lines)}"
    page = DOCS / "performance.md"
    page.write_text(re.sub(r"(?s)(<!-- compare -->\n).*(\n<!-- /compare -->)", lambda marks: marks[1] + text + marks[2], page.read_text()))
    (DOCS / "images" / "compare.svg").write_text(chart(lines))
    print(text)


if __name__ == "__main__":
    main()
