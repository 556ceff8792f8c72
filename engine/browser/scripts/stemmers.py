"""Writes the browser's stemmers into the Python package. With --check, fails if they are stale.

No registry has Snowball's compiler or its JavaScript at PyStemmer's release, but the
`snowballstemmer` package has its Python. That uses a dozen constructs, translated here.
"""

import ast
import json
import subprocess
import sys
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path

from chops_engine.base.languages import ALGORITHMS
from chops_engine.text.stemmers import FOLDER

HERE = Path(__file__).parent
SNOWBALL = distribution("snowballstemmer")
OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.USub: "-", ast.Not: "!", ast.Or: "||"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}


def expression(node: ast.expr) -> str:
    match node:
        case ast.Constant(value):
            return json.dumps(value)
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
        case ast.Call(ast.Name("len"), [text]):
            return f"{expression(text)}.length"
        case ast.Call(function, arguments):
            return f"{expression(function)}({', '.join(map(expression, arguments))})"
        case ast.Subscript(items, index):
            return f"{expression(items)}[{expression(index)}]"
        case ast.UnaryOp(operator, operand):
            return f"{OPERATORS[type(operator)]}({expression(operand)})"
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return f"({expression(left)} {OPERATORS[type(operator)]} {expression(right)})"
        case ast.BoolOp(operator, operands):
            return f"({OPERATORS[type(operator)].join(map(expression, operands))})"
        case ast.Set():
            return json.dumps("".join(sorted(ast.literal_eval(node))))
        case ast.Tuple():
            return json.dumps(ast.literal_eval(node))
        case ast.List(entries):
            return among(entries)
    raise NotImplementedError(ast.unparse(node))


def among(entries: list[ast.expr]) -> str:
    texts: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for entry in entries:
        assert isinstance(entry, ast.Call)
        text, _, *outcome = entry.args
        texts[tuple(map(expression, outcome))].append(ast.literal_eval(text))
    rows = (
        ", ".join([result, json.dumps("|".join(group)), *condition])
        for (result, *condition), group in texts.items()
    )
    return f"among({', '.join(f'[{row}]' for row in rows)})"


def statement(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(name, body=body):
            stored = (each for each in ast.walk(node) if isinstance(each, ast.Name))
            names = sorted({each.id for each in stored if isinstance(each.ctx, ast.Store)})
            return f"function {name}() {{ {''.join(f'let {n};' for n in names)} {block(body)} }}"
        case ast.Assign([target], value):
            return f"{expression(target)} = {expression(value)};"
        case ast.AugAssign(target, operator, value):
            return f"{expression(target)} {OPERATORS[type(operator)]}= {expression(value)};"
        case ast.If(test, body, otherwise):
            return f"if ({expression(test)}) {block(body)} else {block(otherwise)}"
        case ast.While(test, body, []):
            return f"while ({expression(test)}) {block(body)}"
        case ast.For(target, items, body, []):
            return f"for ({expression(target)} of {expression(items)}) {block(body)}"
        # Snowball's Python leaves a block by raising its label.
        case ast.Try(body, [ast.ExceptHandler(ast.Name(label), body=[ast.Pass()])], [], []):
            return f"{label}: {block(body)}"
        case ast.Raise(ast.Call(ast.Name(label))):
            return f"break {label};"
        case ast.Return(ast.expr() as value):
            return f"return {expression(value)};"
        case ast.Expr(value):
            return f"{expression(value)};"
        case ast.Break() | ast.Continue():
            return f"{ast.unparse(node)};"
        case ast.Pass():
            return ""
    raise NotImplementedError(ast.unparse(node))


def block(nodes: list[ast.stmt]) -> str:
    return "{" + "\n".join(map(statement, nodes)) + "}"


def script(algorithm: str) -> bytes:
    source = Path(str(SNOWBALL.locate_file(f"snowballstemmer/{algorithm}_stemmer.py")))
    module = ast.parse(source.read_bytes())
    members = next(node for node in module.body if isinstance(node, ast.ClassDef)).body
    program = [
        (HERE / "snowball.js").read_text(encoding="utf-8"),
        *("let " * isinstance(member, ast.Assign) + statement(member) for member in members),
        "CHOPS_STEM = stemmer(_stem);",
    ]
    notice = f"/*! Snowball {SNOWBALL.version}, BSD-3-Clause: snowballstem.org/license.html */"
    options = ["--minify", "--format=iife", "--charset=utf8", f"--banner={notice}var CHOPS_STEM;"]
    return subprocess.run(
        [HERE.parent / "node_modules/.bin/esbuild", *options],
        input="\n".join(program).encode(),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


def main() -> None:
    files = {f"{algorithm}.js": script(algorithm) for algorithm in ALGORITHMS}
    files["COPYING"] = (SNOWBALL.read_text("licenses/COPYING") or "").encode()
    if "--check" not in sys.argv:
        FOLDER.mkdir(exist_ok=True)
        for name, content in files.items():
            (FOLDER / name).write_bytes(content)
    elif files != {path.name: path.read_bytes() for path in FOLDER.iterdir()}:
        sys.exit(f"{FOLDER} does not match Snowball {SNOWBALL.version}. Run {__file__}.")


if __name__ == "__main__":
    main()
