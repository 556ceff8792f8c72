"""The plainest `Vocabulary`: a scan of all the words of some texts."""

from collections import Counter

from rapidfuzz.distance import OSA


class WordList:
    def __init__(self, texts, analyzer):
        self.analyzer = analyzer
        self.pages = Counter()
        for text in texts:
            found = [terms for piece in text.split() for terms in analyzer.words(piece)]
            self.pages.update(sorted({term for terms in found for term in terms}))
        self.stems = dict(zip(self.pages, analyzer.stems(list(self.pages)), strict=True))

    def _where(self, test):
        return {word: count for word, count in self.pages.items() if test(word)}

    def spellings(self, stem):
        return self._where(lambda word: self.stems[word] == stem)

    def completions(self, prefix):
        return self._where(lambda word: word != prefix and word.startswith(prefix))

    def near_spellings(self, typed):
        return self._where(lambda word: word.isalpha() and OSA.distance(word, typed) == 1)

    def containing(self, part):
        return self._where(lambda word: word.isalpha() and word != part and part in word)
