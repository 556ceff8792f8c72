"""How often the editor's verdict is the exported search's, on sites that have been built.

python benchmarks/agreement.py ROOT=BUILT...

The cases are each site's labelled queries. It exports into BUILT.
"""

import sys
from pathlib import Path

import chops_engine


def compare(root: str, built: str) -> tuple[int, int]:
    with chops_engine.open_site(root, stage="static") as site:
        edited, exported = site.evaluate(), site.export(built).evaluation
    assert exported is not None
    pairs = list(zip(edited.cases, exported.cases, strict=True))
    differing = [(ours, theirs) for ours, theirs in pairs if ours.verdict != theirs.verdict]
    agreeing = len(pairs) - len(differing)
    first = [sum(case.passed for case in report.cases) for report in (edited, exported)]
    print(f"{Path(built).name}: {agreeing}/{len(pairs)}; right first {first[0]}, then {first[1]}")
    for ours, theirs in differing:
        print(f"  “{ours.q}”: {ours.standing}, then {theirs.standing}")
    return agreeing, len(pairs)


def main() -> None:
    counts = [compare(*argument.split("=", 1)) for argument in sys.argv[1:]]
    agreeing, cases = map(sum, zip(*counts, strict=True))
    print(f"All: {agreeing}/{cases} verdicts agree ({agreeing / cases:.1%})")


if __name__ == "__main__":
    main()
