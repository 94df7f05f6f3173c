"""Writes a function of one generic from its maps and the text of its body."""

from jaxtile.ir import parse
from jaxtile.ir.text.literals import type_text
from tests.ir.programs import type_of


def generic_function(loops, maps, arrays, body, outputs=1):
    """`loops` is such as "i, K": a capital is a reduction. The body sees %a, %b, %c and so on,
    and the whole operands as %A, %B, %C."""
    types = [type_of(array) for array in arrays]
    tensors, names = [type_text(type) for type in types], "ABCDE"[: len(arrays)]
    affine = ", ".join(f"affine_map<({loops}) -> ({results})>" for results in maps)
    iterators = ('"reduction"' if loop.isupper() else '"parallel"' for loop in loops.split(", "))

    def operands(part):
        return f"{', '.join(f'%{name}' for name in names[part])} : {', '.join(tensors[part])}"

    inputs = f"ins({operands(slice(-outputs))})" if len(arrays) > outputs else ""
    args = ", ".join(f"%{name.lower()}: {type_text(t.dtype)}" for name, t in zip(names, types))
    parameters = ", ".join(f"%{name}: {tensor}" for name, tensor in zip(names, tensors))
    results = ", ".join(tensors[-outputs:])
    return parse(f"""func.func @main({parameters}) -> ({results}) {{
      %all:{outputs} = linalg.generic
        {{indexing_maps = [{affine}], iterator_types = [{", ".join(iterators)}]}}
        {inputs} outs({operands(slice(-outputs, None))}) {{ ^bb0({args}): {body} }} -> ({results})
      return {", ".join(f"%all#{n}" for n in range(outputs))} : {results}
    }}""")["main"]
