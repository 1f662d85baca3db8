"""Numbers that say nothing about a person: dates, times, prices and versions."""

import regex


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_DAY, _MONTH = r"(?:[12]\d|3[01]|0?[1-9])", r"(?:1[0-2]|0?[1-9])"
_YEAR, _HOUR = r"(?:1\d|20)\d\d", r"(?:[01]?\d|2[0-4])"
_TO = r" ?\p{Pd} ?"
_CURRENCY = _any_of(
    r"[\p{Sc}円元원]",
    r"(?<![A-Za-z])(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|RUB"
    r"|KRW|IDR|Rs\.?|Rp|kr|zł|руб|(?i:dollar|euro|pound|rupee|yen)s?)(?![A-Za-z])",
)
_UNIT = r"(?:[KMGT]B|[kmgt]b|[MG]?Hz|mAh|fps|[ap]m|p|[cmk]m|[mk]g|ml)"
_AMOUNT = (
    r"(?:[1-9]\d{0,2}+(?:[.,'\p{Zs}]\d{3}(?!\d)){1,4}+|[1-9]\d{0,8}+)(?:[.,]\d\d?)?"
)


def _or_range(pattern: str) -> str:
    return f"{pattern}(?:{_TO}{pattern})?"


#: These are known wherever they stand, even beside a phone number.
CLEAR_QUANTITY = regex.compile(
    r"(?=\d)(?<!\d|\d[.\p{Pd}]|[A-Za-z\d]{2}[_-])"
    + _any_of(
        _or_range(rf"{_YEAR}[./-]{_MONTH}[./-]{_DAY}(?:T[\d:.]{{2,18}}+)?"),
        rf"{_YEAR}\. {_MONTH}\. {_DAY}(?=\.)",
        rf"{_YEAR}[01]\d[0-3]\dT\d{{6}}",
        _or_range(rf"(?<![A-Za-z]){_HOUR}h[0-5]\d(?![A-Za-z])"),
        _or_range(rf"{_DAY}(?:[./-] ?{_DAY}[./-] ?|-\p{{L}}{{3,9}}+-){_YEAR}"),
        _or_range(rf"{_HOUR}(?::[0-5]\d){{1,2}}+(?:\.\d{{1,9}}+)?"),
        rf"(?<={_CURRENCY}\p{{Zs}}?){_or_range(_AMOUNT)}(?! \d{{4}})",
        rf"(?<!\d ){_or_range(_AMOUNT)}(?=\p{{Zs}}?{_CURRENCY}(?! ?\d))",
        r"[1-9]\d{0,2}+(?:[.,\p{Zs}]\d{3}){1,3}+(?<=[.\p{Zs}]\d{3}),\d\d",
        r"[1-9]\d{0,2}+(?:,\d{3}){1,4}+(?:\.\d\d)?",
        _or_range(r"[1-9]\d{0,6}+\.\d\d(?! \d\d[ .]?\d\d(?![.\d]))"),
        r"(?<=(?<![A-Za-z])(?i:v|ver\.?|version|build|firmware) ?)"
        r"\d{1,5}+(?:\.\d{1,6}+){1,5}+",
        r"\d{1,4}+(?:x\d{1,4}+){2}|\d{3,4}+x\d{3,4}+",
        rf"(?<![A-Za-z])[1-9]\d{{0,3}}+(?={_UNIT}(?![A-Za-z\d]))",
    )
    + r"(?![.\p{Pd}]?\d)"
)

_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
#: A whole run of digits is taken for one of these, but a part of a run is not.
LIKELY_QUANTITY = regex.compile(
    _any_of(
        _or_range(rf"{_DAY}[./]{_DAY}(?:[./]\d\d)?"),
        rf"{_DAY}-{_DAY}-\d\d",
        _or_range(rf"(?:{_MONTH}[./]{_YEAR}|{_YEAR}[./-]\d\d)"),
        _or_range(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])?"),
        _or_range(rf"{_HOUR}\.?(?:00|15|30|45)"),
        rf"{_YEAR}(?:{_TO}(?:{_YEAR}|\d\d?)|\.?\s++\d{{1,3}})?",
        r"(?:19|20)\d\d(?:\.?\s++(?:19|20)\d\d){1,99}+",
        rf"(?:{_DAY}\.?\s){{1,2}}(?:19|20)\d\d",
        _or_range(r"[1-9]\d{0,2}0{2,}"),
        _or_range(r"[1-9]\d{0,2}(?:\.\d{1,3})?"),
        r"(?:[1-9]\d?[.\s]\d{3}|[1-9]\d{0,2})(?:[.\s]000){1,3}",
        _or_range(r"(?:0|[1-9]\d?)\.\d++"),
        # A version has a part of one digit. A phone number has not, an IP address may.
        rf"(?!{_OCTET}(?:\.{_OCTET}){{3}}$)"
        r"[1-9]\d{0,3}+(?:\.\d\d)?\.\d(?:\.\d{1,6}+){1,3}+(?:-\d{1,3}+)?",
        r"(?:[1-9]\.\d\d\.\d{1,3}+|[1-9]\d{0,3}+\.\d\d\.\d)(?:-\d{1,3}+)?",
        r"[1-9]\d{0,2}+\.0\.0\.0",
    )
)
