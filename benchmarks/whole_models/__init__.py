"""Whole models as people write them, beside what an expert reaches with checkpoints and chunks.

`MODELS[name](size)` builds a `Model`.
"""

from benchmarks.whole_models import language, others

MODELS = {build.__name__: build for build in (*language.BUILDERS, *others.BUILDERS)}
