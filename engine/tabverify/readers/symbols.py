"""Text set in the Symbol and Wingdings fonts, whose codes are not those of the characters that they show."""

_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x20)),
    **dict(enumerate("‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~", 0x60)),
    **dict(enumerate("ϒ′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xA1)),
    **{0xA0: " ", 0xF1: "⟩", 0xF2: "∫"},
}
_WINGDINGS = {
    **{0x20: " ", 0x6C: "●", 0x6E: "■", 0x6F: "☐", 0x71: "☐", 0x78: "☒", 0x9F: "•", 0xA7: "▪", 0xA8: "☐"},
    **{0xD8: "➢", 0xDF: "←", 0xE0: "→", 0xE1: "↑", 0xE2: "↓", 0xE9: "↑", 0xEA: "↓"},
    **{0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
}
_FONTS = {"symbol": _SYMBOL, "symbolmt": _SYMBOL, "wingdings": _WINGDINGS}
_PRIVATE = 0xF000  # Word stores such a font's code c as this plus c


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def as_shown(text: str, font: str) -> str:
    """A sign that is not known becomes U+FFFD, which keeps the digits on its two sides apart."""
    signs = _FONTS.get(font.lower(), {})

    def shown(character: str) -> str:
        code = ord(character)
        if _PRIVATE <= code < _PRIVATE + 0x100:
            return signs.get(code - _PRIVATE, "\ufffd")
        return signs.get(code, "\ufffd") if signs and 0x20 < code < 0x100 and code != 0xA0 else character

    return "".join(map(shown, text))
