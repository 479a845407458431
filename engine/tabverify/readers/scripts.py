"""Superscripts and subscripts as plain text, so that 12¹ never becomes 121."""

_PLAIN = "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW∗∘"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ*°"
_RAISE = str.maketrans(_PLAIN, _RAISED)


def superscript(text: str) -> str:
    text = " ".join(text.split())
    if text in ("st", "nd", "rd", "th") or text.startswith("["):  # 1st; a citation such as [4]
        return text
    raised = text.replace(" ", "").translate(_RAISE)
    return f"^{text}" if any(c.isascii() and c.isalnum() for c in raised) else raised


def subscript(text: str, before: str) -> str:
    """CO₂ reads as CO2, but the deviation in 85.2₀.₃ must stay apart from its figure."""
    text = " ".join(text.split())
    return f" ({text})" if before[-1:].isdigit() and text[:1].isdigit() else text


def fraction(above: str, below: str) -> str:
    """With a space before it, so that 2½ does not become 21/2."""
    return f" {_bracketed(above)}/{_bracketed(below)}"


def root(text: str, degree: str = "") -> str:
    return f"{superscript(degree)}√{_bracketed(text)}"


def _bracketed(term: str) -> str:
    term = term.strip()
    return f"({term})" if any(sign in term[1:] for sign in "+-−±×·/") else term
