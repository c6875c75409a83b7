"""Whether two words in different scripts are the same word by sound.

`spelling` turns a word into sound codes by the rules in `scripts`; `distance` compares two such codes.
`phonemes` is what they share. `matcher` applies them to a corpus, as `units` cuts it up, and `affixes` keeps
a wrong suffix from passing.
"""
