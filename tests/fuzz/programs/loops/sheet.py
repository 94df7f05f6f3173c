"""What the parts of a program with loops share: its state's shape, and the loop they are in."""

from dataclasses import dataclass, field

from tests.fuzz.programs.writer import Writer


@dataclass
class Trip:
    """One iteration of the loop that is being written."""

    index: str
    slices: str  # the name of this iteration's slices of `stacks`
    count: int
    stacks: list[str] = field(default_factory=list)


class Sheet(Writer):
    """Writes a program whose state is always `lanes` by `width`, so no line need be evaluated.

    Its arguments are rough, and its steps hardly saturate. So near ties are rare.
    """

    def __init__(self, rng, mode, nudged, lanes, width, coupling):
        super().__init__(rng, mode, "float32", poisoned=False, nudged=nudged, large=False)
        self.lanes, self.width = lanes, width
        self.couplings = coupling  # how many more places may tie the lanes together
        self.results = []

    def couples(self, probability):
        """Whether to tie the lanes together here. A second tie would hide a fault in the first."""
        if self.couplings and self.chance(probability):
            self.couplings -= 1
            return True
        return False

    def floats(self, *shape, bound=1):
        return self.argument(shape, low=-bound, high=bound, special="rough").name

    def integers(self, *shape, high):
        return self.argument(shape, "int32", 0, high).name

    def sliced(self, trip, stack):
        trip.stacks.append(stack)
        return f"{trip.slices}[{len(trip.stacks) - 1}]"

    def weight(self, trip, *shape):
        """Shared by all iterations, or stacked. A matrix keeps a state's size about the same."""
        bound = round(shape[0] ** -0.5, 2) if len(shape) == 2 else 1
        if trip is None or self.chance(0.4) or (trip.count > 20 and len(shape) == 2):
            return self.floats(*shape, bound=bound)
        return self.sliced(trip, self.floats(trip.count, *shape, bound=bound))
