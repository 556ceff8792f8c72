"""The languages that can be named, and their stemmers."""

from typing import Any

UNSTEMMED = ("none", "zh", "ja", "ko", "th", "vi", "he", "uk", "bg", "sk")

ALGORITHMS = {
    names.split()[0]: names.split()
    for names in """arabic ar ara, armenian hy hye arm, basque eu eus baq, catalan ca cat,
    czech cs ces cze, danish da dan, dutch nl dut nld, english en eng, esperanto eo epo,
    estonian et est, finnish fi fin, french fr fre fra, german de ger deu, greek el gre ell,
    hindi hi hin, hungarian hu hun, indonesian id ind, irish ga gle, italian it ita,
    lithuanian lt lit, nepali ne nep, norwegian no nb nor, persian fa fas pers, polish pl pol,
    porter, portuguese pt por, romanian ro rum ron, russian ru rus, serbian sr srp,
    sesotho st sot, spanish es esl spa, swedish sv swe, tamil ta tam, turkish tr tur,
    yiddish yi yid""".split(",")  # noqa: SIM905
}
"""Each Snowball algorithm, with the names that select it."""

COMPOUNDING = (
    "danish",
    "dutch",
    "estonian",
    "finnish",
    "german",
    "hungarian",
    "norwegian",
    "swedish",
)


def algorithm_of(language: str) -> str | None:
    return next((name for name, names in ALGORITHMS.items() if language in names), None)


def stemmer_for(language: str) -> Any:
    import Stemmer

    algorithm = algorithm_of(language)
    return algorithm and Stemmer.Stemmer(algorithm, 0)
