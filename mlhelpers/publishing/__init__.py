"""Export lessons to pages that need no kernel: slides, printed problems and pre-rendered explorers.

The directory `reveal.js` holds three unchanged files of reveal.js 5.2.1 and its licence, so that decks work offline.
"""
