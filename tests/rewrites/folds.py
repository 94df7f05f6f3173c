"""Small functions, each with the ops that canonicalization should leave of it.

`<3x?>` is short for a tensor of f32. They run with every `?` extent 7, and with `%n` 2.
"""

import re
from typing import NamedTuple

from jaxtile.ir.types import INDEX


class Fold(NamedTuple):
    args: str
    body: str
    result: str
    leaves: str  # as `summary` gives them

    @property
    def text(self):
        constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 7))
        args = ", ".join(filter(None, [self.args, "%n: index, %f: f32"]))
        text = f"""func.func @main({args}) -> {self.result} {{
          {constants}{self.body}
          return %r : {self.result}
        }}"""
        return re.sub(r"(?<!dense)<([\d?x]+)>", r"tensor<\1xf32>", text)


def summary(function):
    """Each op but the index constants, with its shape, in no particular order."""
    ops = (op for op in function.walk() if op.results and op.result.type != INDEX)
    shapes = ((op, "x".join("?" if n is None else str(n) for n in op.result.shape)) for op in ops)
    return " ".join(sorted(f"{op.name.partition('.')[2]}<{shape}>" for op, shape in shapes))


def _casts(*types):
    """`%x` cast through the types in turn, to give `%r`."""
    names = ["%x", *(f"%t{n}" for n in range(len(types) - 2)), "%r"]
    steps = zip(names, names[1:], types, types[1:])
    return "\n".join(f"{new} = tensor.cast {old} : {a} to {b}" for old, new, a, b in steps)


_SPLAT = "%s = arith.constant dense<4.0> : <9x4>\n"
_FILL = "%s = linalg.fill ins(%f : f32) outs(%x : <3x4>) -> <3x4>\n"
_BORDER = "{ ^bb0(%i: index): tensor.yield %f : f32 }"
_TWO_INSERTS = """%a = tensor.insert_slice %x into %y[%n] [2] [1] : <2> into <?>
  %r = tensor.insert_slice %z into %a[OFFSET] [2] [%c1] : <2> into <?>"""
_PUT_BACK = """%a = tensor.extract_slice %x[1] [%n] [1] : <?> to <?>
  %r = tensor.insert_slice %a into DEST [%n] [1] : <?> into <?>"""

FOLDS = {
    "a cast that checks an extent": Fold(
        "%x: <?x?>", _casts("<?x?>", "<7x?>", "<?x7>"), "<?x7>", "cast<7x?> cast<?x7>"
    ),
    "a cast that checks nothing more": Fold(
        "%x: <?x?>", _casts("<?x?>", "<7x?>", "<7x7>"), "<7x7>", "cast<7x7>"
    ),
    "extract of a cast": Fold(
        "%x: <9>",
        "%a = tensor.cast %x : <9> to <?>\n%r = tensor.extract %a[%n] : <?>",
        "f32",
        "extract<>",
    ),
    "extract of a splat": Fold(
        "", _SPLAT + "%r = tensor.extract %s[%n, %n] : <9x4>", "f32", "constant<>"
    ),
    "extract of a constant": Fold(
        "",
        "%a = arith.constant dense<[4.0, 5.0]> : <2>\n%r = tensor.extract %a[%c1] : <2>",
        "f32",
        "constant<>",
    ),
    "extract of a constant at an unknown place": Fold(
        "",
        "%a = arith.constant dense<[4.0, 5.0, 6.0]> : <3>\n%r = tensor.extract %a[%n] : <3>",
        "f32",
        "constant<3> extract<>",
    ),
    "extract of a fill": Fold(
        "%x: <3x4>", _FILL + "%r = tensor.extract %s[%n, %n] : <3x4>", "f32", ""
    ),
    "collapse of a cast": Fold(
        "%x: <2x3x4>",
        """%a = tensor.cast %x : <2x3x4> to <?x?x?>
        %r = tensor.collapse_shape %a [[0, 1], [2]] : <?x?x?> into <?x?>""",
        "<?x?>",
        "cast<?x?> collapse_shape<6x4>",
    ),
    "expand of a cast": Fold(
        "%x: <14x?>",
        """%a = tensor.cast %x : <14x?> to <?x?>
        %d = tensor.dim %x, %c1 : <14x?>
        %r = tensor.expand_shape %a [[0, 1], [2]] output_shape [%c7, 2, %d] : <?x?> into <?x2x?>""",
        "<?x2x?>",
        "cast<?x2x?> expand_shape<7x2x?>",
    ),
    "collapse of its own expand": Fold(
        "%x: <?>",
        """%a = tensor.expand_shape %x [[0, 1]] output_shape [%c7, 1] : <?> into <?x1>
        %r = tensor.collapse_shape %a [[0, 1]] : <?x1> into <?>""",
        "<?>",
        "",
    ),
    "two collapses": Fold(
        "%x: <2x?x4>",
        """%a = tensor.collapse_shape %x [[0], [1, 2]] : <2x?x4> into <2x?>
        %r = tensor.collapse_shape %a [[0, 1]] : <2x?> into <?>""",
        "<?>",
        "collapse_shape<?>",
    ),
    "two expands": Fold(
        "%x: <24>",
        """%a = tensor.expand_shape %x [[0, 1]] output_shape [6, 4] : <24> into <6x4>
        %r = tensor.expand_shape %a [[0, 1], [2]] output_shape [2, 3, 4] : <6x4> into <2x3x4>""",
        "<2x3x4>",
        "expand_shape<2x3x4>",
    ),
    "expand of a collapse": Fold(
        "%x: <2x3x4x1>",
        """%a = tensor.collapse_shape %x [[0, 1, 2, 3]] : <2x3x4x1> into <24>
        %r = tensor.expand_shape %a [[0, 1]] output_shape [6, 4] : <24> into <6x4>""",
        "<6x4>",
        "collapse_shape<6x4>",
    ),
    "expand across the axes of a collapse": Fold(
        "%x: <2x3x4>",
        """%a = tensor.collapse_shape %x [[0, 1, 2]] : <2x3x4> into <24>
        %r = tensor.expand_shape %a [[0, 1]] output_shape [4, 6] : <24> into <4x6>""",
        "<4x6>",
        "collapse_shape<24> expand_shape<4x6>",
    ),
    "collapse of a splat": Fold(
        "",
        _SPLAT + "%r = tensor.collapse_shape %s [[0, 1]] : <9x4> into <36>",
        "<36>",
        "constant<36>",
    ),
    "collapse of a fill": Fold(
        "%x: <3x4>",
        _FILL + "%r = tensor.collapse_shape %s [[0, 1]] : <3x4> into <12>",
        "<12>",
        "collapse_shape<12> fill<12>",
    ),
    "slice of a splat": Fold(
        "",
        _SPLAT + "%r = tensor.extract_slice %s[%n, 0] [2, 1] [1, 1] : <9x4> to <2>",
        "<2>",
        "constant<2>",
    ),
    "slice of a splat of unknown size": Fold(
        "",
        _SPLAT + "%r = tensor.extract_slice %s[0, 0] [%n, 1] [1, 1] : <9x4> to <?>",
        "<?>",
        "constant<9x4> extract_slice<?>",
    ),
    "an empty insert": Fold(
        "%x: <0x2>, %y: <?x3>",
        "%r = tensor.insert_slice %x into %y[%n, 0] [0, 2] [1, 1] : <0x2> into <?x3>",
        "<?x3>",
        "",
    ),
    "an overwritten insert": Fold(
        "%x: <2>, %y: <?>, %z: <2>", _TWO_INSERTS.replace("OFFSET", "%n"), "<?>", "insert_slice<?>"
    ),
    "an insert that is partly overwritten": Fold(
        "%x: <2>, %y: <?>, %z: <2>",
        _TWO_INSERTS.replace("OFFSET", "1"),
        "<?>",
        "insert_slice<?> insert_slice<?>",
    ),
    "a slice put back": Fold("%x: <?>", _PUT_BACK.replace("DEST", "%x[1]"), "<?>", ""),
    "a slice put elsewhere": Fold(
        "%x: <?>", _PUT_BACK.replace("DEST", "%x[2]"), "<?>", "extract_slice<?> insert_slice<?>"
    ),
    "a slice put into another tensor": Fold(
        "%x: <?>, %y: <?>",
        _PUT_BACK.replace("DEST", "%y[1]"),
        "<?>",
        "extract_slice<?> insert_slice<?>",
    ),
    "cast of a slice": Fold(
        "%x: <9x4>",
        """%a = tensor.extract_slice %x[1, 0] [1, %n] [1, 1] : <9x4> to <?>
        %r = tensor.cast %a : <?> to <2>""",
        "<2>",
        "extract_slice<2>",
    ),
    "cast of a pad": Fold(
        "%x: <?>",
        f"""%a = tensor.pad %x low[%n] high[0] {_BORDER} : <?> to <?>
        %r = tensor.cast %a : <?> to <9>""",
        "<9>",
        "pad<9>",
    ),
    "a pad that keeps its shape": Fold(
        "%x: <5>",
        f"""%z = arith.subi %n, %n : index
        %r = tensor.pad %x low[%z] high[0] {_BORDER} : <5> to <5>""",
        "<5>",
        "",
    ),
    "cast of a chain of structured ops": Fold(
        "",
        """%e = tensor.empty(%n) : <?>
        %a = linalg.fill ins(%f : f32) outs(%e : <?>) -> <?>
        %b = linalg.negf ins(%a : <?>) outs(%e : <?>) -> <?>
        %r = tensor.cast %b : <?> to <2>""",
        "<2>",
        "empty<2> fill<2> negf<2>",
    ),
    "one static operand": Fold(
        "%x: <7x7>, %y: <?x?>, %z: <?x?>",
        "%r = linalg.matmul ins(%y, %x : <?x?>, <7x7>) outs(%z : <?x?>) -> <?x?>",
        "<?x?>",
        "cast<?x7> cast<?x7> cast<?x?> matmul<?x7>",
    ),
}
