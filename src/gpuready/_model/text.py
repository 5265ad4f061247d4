"""Makes text from a cluster or a user safe to show, and a few phrases that reports share."""

import re
from collections.abc import Sequence

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_UNPRINTABLE = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"  # controls, bidi marks
)
_SECRET_WORD = r"(?:password|passwd|secret|token|(?:api|access|activation)[_-]?key|credentials?)"
_SECRETS = (
    re.compile(r"(://)[^\s/]{1,512}(?=@)"),
    # A password with a slash in it, told from "host:443/image@sha256" by not being a port.
    re.compile(r"(://)[^\s/:]{1,128}:(?!\d{1,5}/)[^\s@]{1,256}(?=@)"),
    re.compile(r"(\s(?:-u|-U|--user|--proxy-user)[ =][\"']?[^\s:]{1,128}:)\S+"),
    re.compile(r"(\"auth\\?\": ?\\?\")[^\"]+"),
    re.compile(rf"(?i)({_SECRET_WORD}:? )(?=[\w+/=.-]{{0,64}}\d)[\w+/=.-]{{20,}}"),
    re.compile(r"(?i)(proxy\w{0,8}[\"']?[=:] ?[\"']?)[^\s/:]{1,128}:[^\s/]{1,256}(?=@)"),
    re.compile(r"(?i)(authorization[\"']?[=:] ?[\"']?\w{1,16} )[^\s\"']+"),
    re.compile(r"(\bBearer )[\w.~+/=-]{12,}"),
    re.compile(
        rf"(?i)({_SECRET_WORD}(?:[_-]?key)?(?:\\?[\"']? ?= ?|\\?[\"']: ?))"
        r"(?:\"[^\"]*\"|'[^']*'|[^\s&,;]+)"
    ),
    # Not a short word after "token:", as in Go's error chains ("failed to fetch token: 401").
    re.compile(rf"(?i)((?:password|passwd|api[_-]?key|\w[_-]{_SECRET_WORD}): )\S+"),
    re.compile(r"(?i)(--(?:password|token|api-key|activationkey) )\S+"),
    re.compile(r"(?i)([?&](?:x-amz-|x-goog-)?(?:sig|signature)=)[^\s&\"']+"),
    re.compile(r"()\b(?:eyJ[\w-]{8,}\.[\w.-]{8,}|nvapi-[\w-]{16,}|hf_\w{20,}|gh[pos]_\w{20,})"),
)
_LONGEST_QUOTE = 400


def printable(text: str) -> str:
    """Drop terminal escapes and blank out other controls. Line breaks stay."""
    return _UNPRINTABLE.sub(" ", _ESCAPE_SEQUENCE.sub("", text))


def safe(text: str) -> str:
    """Printable, and without anything that looks like a credential."""
    text = printable(text)
    for secret in _SECRETS:
        text = secret.sub(r"\1***", text)
    return text


def quote(text: str) -> str:
    """Foreign text as one safe line of bounded length."""
    # Redacted before it is shortened, since half a secret no longer looks like one.
    line = " ".join(safe(text[: 100 * _LONGEST_QUOTE]).split())
    if len(line) <= _LONGEST_QUOTE:
        return line
    # An error chain has its subject at the start and its cause at the end.
    return f"{line[: _LONGEST_QUOTE // 2]} ... {line[-_LONGEST_QUOTE // 2 :]}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some(names: Sequence[str], most: int = 3) -> str:
    """`a`, `a and b`, `a, b, c and 7 more`."""
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
