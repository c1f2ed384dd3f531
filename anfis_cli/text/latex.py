"""Users' text as LaTeX that plain pdflatex prints, whatever it contains."""

import unicodedata

from anfis_cli.text.wording import one_line

PREAMBLE = r"""% Stands for a character that pdflatex has no font for.
% With XeLaTeX or LuaLaTeX and a font that has it, print #1 instead.
\newcommand{\unicodecharacter}[2]{{\footnotesize[U+#2]}\allowbreak}"""

# Only the typewriter font has these in LaTeX's default encoding. 13 and 18 are straight quotes.
_TYPEWRITER = {each: ord(each) for each in '\\{}_^~<>|"'} | {"'": 13, "`": 18}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_MATHS = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True)) | {
    "µ": "mu",
    "·": "cdot",
    "×": "times",
    "±": "pm",
    "≤": "leq",
    "≥": "geq",
}
_SPELLINGS = (
    {each: rf"\texttt{{\symbol{{{slot}}}}}" for each, slot in _TYPEWRITER.items()}
    | {each: f"$\\{name}$" for each, name in _MATHS.items()}
    | {each: f"\\{each}" for each in "#$%&"}
    | {each: f"{{{each}}}" for each in "[]*"}
    | {each: f"$^{{{to}}}$" for each, to in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True)}
    | {each: f"$_{to}$" for each, to in zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)}
    | {each: each for each in "ßæÆœŒøØłŁı–—‘’“”"}
    | {"-": "-{}", "−": "$-$", "°": r"$^\circ$"}
)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


def escape(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", one_line(text))))


def _character(each: str) -> str:
    if each in _SPELLINGS:
        return _SPELLINGS[each]
    accented = each < "\u0180" and unicodedata.normalize("NFD", each)[-1] in _ACCENTS
    if accented or " " <= each <= "~":
        return each
    return rf"\unicodecharacter{{{each if each.isprintable() else ''}}}{{{ord(each):04X}}}"
