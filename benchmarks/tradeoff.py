"""Plot one whole model's time against its budget. Needs optax."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import machine, output
from benchmarks.arguments import add_model_arguments, model_name, positive, whole_models
from benchmarks.contenders import BUDGET, HAND, JIT
from benchmarks.measure import Figures, measure
from benchmarks.output import cell, mebibytes
from benchmarks.workloads import MiB

Points = list[tuple[int, Figures]]  # each budget, and jaxtile's figures within it


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", type=model_name, default="llama_scanned")
    parser.add_argument("--points", type=positive(int), default=7, help="how many budgets")
    parser.add_argument("--plot", type=Path, default=Path("tradeoff.png"), metavar="FILE")
    add_model_arguments(parser)


def _measure(name: str, tiny: bool, count: int, repeats: int) -> tuple[dict[str, Figures], Points]:
    """The budgets run from half of what the version by hand takes, to all that `jax.jit` does."""
    model = whole_models()[name]("tiny" if tiny else "timed")
    ends = model.temporary_bytes(HAND) / 2, model.temporary_bytes(JIT)
    budgets = [int(budget) for budget in np.geomspace(*ends, count)]
    others = {who: model.contender(who) for who in (HAND, JIT)}
    table = measure(others | {str(n): model.contender(BUDGET, n) for n in budgets}, repeats)
    return {who: table[who] for who in others}, [(n, table[str(n)]) for n in budgets]


def plot(others: dict[str, Figures], points: Points, title: str, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    met = [(n, got) for n, got in points if got.seconds and got.temporary_bytes <= n]
    missed = [(n, got) for n, got in points if got.seconds and got.temporary_bytes > n]
    lines = {("jaxtile", "C0o-"): met, ("jaxtile, over its budget", "C3x"): missed}
    for who, style in ((HAND, "C1^"), (JIT, "ks")):
        lines[who, style] = [(others[who].temporary_bytes, others[who])] * bool(others[who].seconds)
    for (label, style), line in lines.items():
        if line:
            sizes, seconds = zip(*((n / MiB, got.seconds) for n, got in line))
            axes.semilogx(sizes, seconds, style, label=label)
    ticks = [n / MiB for n, _ in points]
    axes.set_xticks(ticks, [f"{x:,.0f}" if x >= 10 else f"{x:.2g}" for x in ticks])
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set(xlabel="budget, MiB (for the others, their temporaries)", ylabel="time, s")
    axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    axes.set_title(title, fontsize="medium")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, fontsize="small")
    figure.savefig(path, dpi=90)


def main(options: argparse.Namespace) -> None:
    device = machine.in_new_process(machine.describe)
    job = options.name, options.tiny, options.points, options.repeats
    others, points = machine.in_new_process(_measure, *job)
    named = [(who, None, got) for who, got in others.items()]
    rows = [
        [
            *(who, mebibytes(budget), mebibytes(got.temporary_bytes)),
            *(got.not_run or cell(got.seconds, ".3f"), cell(got.error, ".0e")),
        ]
        for who, budget, got in (*named, *(("jaxtile", *point) for point in points))
    ]
    title = f"{options.name}; {device}"
    header = "contender", "budget, MiB", "temporaries, MiB", "time, s", "error"
    output.print_table(title, header, rows, options.markdown)
    output.write_json(options.json, device=device, others=others, points=points)
    plot(others, points, title, options.plot)
