"""Words that hint at what a statement claims. They are inputs to learned models, never rules."""

_WORDS = {
    "max": "highest largest greatest biggest maximum max most best top longest tallest peak latest heaviest",
    "min": "lowest smallest least minimum min fewest worst shortest earliest bottom lightest",
    "more": "higher larger greater bigger more above over exceed exceeds longer better after later "
    "outperforms increase increased increases increasing rose grew",
    "less": "lower smaller less lesser fewer below under shorter worse before earlier "
    "decrease decreased decreases decreasing fell declined",
    "same": "same equal equals identical similar both",
    "different": "different differ differs unique distinct various",
    "not": "not no never none neither nor cannot t without",
    "count": "there many number times types kinds total count listed",
    "all": "all every each always any",
    "only": "only just",
    "range": "between range ranges ranging from varies",
    "sum": "sum average mean difference combined together",
    "rank": "second third next first last",
    "table": "table column columns row rows shows show given represents presents lists",
    "aside": "fig figure we our et see however although also which these this were was",
}
CUES = tuple(_WORDS)
CUE_OF = {word: cue for cue, words in _WORDS.items() for word in words.split()}
