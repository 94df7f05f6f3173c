"""The notebooks run from top to bottom, and are stored with clean outputs."""

import json
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_stored_with_outputs_and_without_paths(path):
    cells = code_cells(json.loads(path.read_text("utf-8")))
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert outputs and not any(output.get("name") == "stderr" for output in outputs)
    text = re.sub(r"base64,[\w+/=]+|\"image/png\": \"[^\"]+", "", json.dumps(outputs))
    assert not re.search(r"ipykernel_|site-packages|[\s\"'(]/\w+/\w+", text)


@pytest.mark.libraries
@pytest.mark.parametrize(
    "path",
    [p if p.stem == "2_ir_tour" else pytest.param(p, marks=pytest.mark.release) for p in NOTEBOOKS],
    ids=lambda path: path.stem,
)
def test_runs(path):
    nbformat, nbclient = map(pytest.importorskip, ("nbformat", "nbclient"))
    notebook = nbclient.execute(nbformat.read(path, as_version=4), cwd=path.parent)
    outputs = [output for cell in code_cells(notebook) for output in cell["outputs"]]
    assert not any("BudgetWarning" in output.get("text", "") for output in outputs)
