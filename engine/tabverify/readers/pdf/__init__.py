"""PDF with a text layer. A page holds only placed characters and lines, so its structure is inferred.

glyphs -> runs -> furniture -> frames -> rows -> regions -> grid and headers, or paragraphs -> document
"""
