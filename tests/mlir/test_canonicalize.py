"""MLIR leaves the same ops as canonicalization does here."""

import pytest

from tests.mlir.judge import mlir_opt
from tests.rewrites.folds import FOLDS, summary
from tests.rewrites.support import parse

pytestmark = pytest.mark.mlir


def test_mlir_folds_as_the_table_says():
    texts = "\n// -----\n".join(fold.text for fold in FOLDS.values())
    folded = mlir_opt(texts, "--split-input-file", "--canonicalize", "--cse").split("// -----")
    found = dict(zip(FOLDS, (summary(parse(text)) for text in folded), strict=True))
    assert found == {name: fold.leaves for name, fold in FOLDS.items()}
