"""Refits the blend's weights from corpus folders: python benchmarks/refit.py FOLDER..."""

import argparse
import json
from pathlib import Path

from corpora import open_corpus
from fitting import fit, gather

from chops_engine.base.stages import STAGES
from chops_engine.search.blend.weights import FILE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    corpora = [open_corpus(folder, {"ranking": "blend"}) for folder in parser.parse_args().folders]
    weights = {
        stage: fit([e for corpus in corpora for e in gather(corpus, stage)], stage)._asdict()
        for stage in STAGES
    }
    FILE.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    print(f"Wrote {FILE}")


if __name__ == "__main__":
    main()
