"""From a page to the words that are indexed and the chunks that are embedded."""
