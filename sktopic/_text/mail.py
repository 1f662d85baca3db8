"""Tell what the sender of a mail wrote from its quotations, headers and signature.

Exports often lose the line breaks, so most rules also work within a line. Patterns
read bounded stretches, which keeps matching linear.
"""

import re
from itertools import pairwise, takewhile

import regex

from sktopic._text import mail_phrases as say
from sktopic._text.hints import END, START, apply_to, capitalized, rows_with

_COLON = r"\*? ?[:：]"
_LABEL = regex.compile(
    rf"(?<![\w-])\*?(?:(?P<sender>{say.FROM})|(?P<sent>{say.SENT})"
    rf"|(?P<subject>{say.SUBJECT})|{say.OTHER_LABELS}){_COLON}"
)
_FROM = re.compile(rf"(?:{say.FROM}){_COLON}")
#: A header's lines lie within so many characters.
_HEADER = 500
_FIELD = re.compile(r"[^\W\d][\w -]{0,30}+[:：]|[ \t]++\S")
_FOR_MACHINES = re.compile(
    r"(?:\w++-[\w-]++|Path|Received|References|Sender|Organization|Lines|Newsgroups):"
    r"|[ \t].*[<=;@]"
)
#: Words that only point to the quotation.
_POINTER = re.compile(r"(?i)\b(?:fyi|fwd?|(?:please )?see below|siehe unten)\b")
_REPLY_MARKS = re.compile(r"(?i)\s*+(?:(?:re|fwd?|aw|wg|tr|rv|sv) ?:\s*+){0,9}")
_ORIGINAL = rf"[- ]{{0,40}}+(?i:{say.ORIGINAL}) ?-++"
_DIVIDER = re.compile(f"--{_ORIGINAL}")
_FORWARDED = re.compile(rf"(?:{say.FORWARDED}) ?:")
_WROTE = re.compile(
    rf"(?:{say.WROTE})(?:\s?[:：]|(?:(?<=[bfv])| on) [^:]{{1,120}}+:(?!\d))"
)
_ON = regex.compile(rf"(?r)(?<!\w)(?:{say.ON}) (?=[^\n]{{0,25}}\d)")
_STAMP = re.compile(r"\d[:h.]\d\d|@|\d{4}\D[^\n]*+\n?[^\n]*:[ \r]*$")
#: Gmail's line in Chinese, Japanese and Russian has no opening word, or no verb.
_DATED_SENDER = re.compile(
    r"(?m)^(?=.{0,120}\d:\d\d).{1,160}@[\w.-]{1,80}+>[^\n]{0,40}[:：]$"
)
_UNDATED = re.compile(r"(?m)^On \w{3,9}+, (?:[A-Z]\S{0,30}+ ){1,4}+wrote:$")
_QUOTED = re.compile(r"[ \t]{0,4}+\|?>")
_QUOTE_MARKS = re.compile(r"(?m)^[ \t|]{0,4}+>[> ]*+")
_COMPARISON = re.compile(r"\s*+> ?[\d=$€£]")

_NAME = r"(?:\p{Lu}[\w'’-]{0,30}+(?:(?<=\b(?:\w|Mrs?|Ms|Dr|Sra?|Sig|Prof))\.)?)"
_HELLO = rf"\s*+(?i:{say.GREETING})(?!\w)"
_WHOM = rf"(?: {_NAME}| (?:{say.ADDRESSEE})\b|/\w++|, Monsieur)"
_GREETING = regex.compile(
    rf"{_HELLO}(?:{_WHOM}{{0,5}}+ ?[,!.:，！]?|(?: [\w.'-]++){{1,2}}+,)[ \t]*+\n"
    rf"|{_HELLO}(?!,){_WHOM}{{1,5}}+ ?[,!:.–-]\s|\s*+{_NAME}(?: {_NAME})?,[ \t]*+\n\n"
    r"|\s*+(?:\w{1,12}(?:様|さん)\n\s*+)?(?:いつも)?お世話になっております。"
    r"|\s*+\w{1,12}[,，]?[您你]好[,，!！:：]?\n"
)
_CLOSING = rf"(?i:{say.FAREWELL}|{say.THANKS})"
_CLOSING_LINE = regex.compile(
    rf"{_CLOSING}[,.!，。]?|--|__+"
    rf"|{_CLOSING}(?:,|(?<![Bb]est)) (?P<name>{_NAME}(?: {_NAME}){{0,3}})"
)
_SIGNED = (
    rf"{_NAME}(?:,? (?:\S{{1,60}}?[@.]\w\S*+|{_NAME}|(?:of|and|van|von|de) \w++"
    r"|[|&–-]|[+(\d][\d()-]*+):?){0,20}+"
)
_CLOSING_WORDS = regex.compile(
    rf"(?<=[.!?)] {{1,3}})(?:(?i:{say.FAREWELL}),?|(?i:{say.THANKS}),) ++{_SIGNED}\.?$"
)
#: After a greeting, less is needed to tell a closing.
_LETTER_CLOSING = regex.compile(rf" (?=\p{{Lu}}){_CLOSING}[,.!]? {_SIGNED}$")
_IS_NAME = regex.compile(
    rf"[-–~]? ?{_NAME}(?:,? (?:{_NAME}|\p{{Ll}}{{2,3}}(?= \p{{Lu}}))){{0,4}}+|\w++"
)
_PLAIN_WORD = regex.compile(r"(?<!\S)\p{Ll}++[,.!?]?(?!\S)|[\p{Han}\p{Hiragana}]{4}")
_POSTSCRIPT = re.compile(r"(?i)p\.? ?s\b|n\.?b\b|btw\b|edit\b|update\b")
_FOOTER = regex.compile(rf"(?m)(?:^|(?<=\s))(?:{say.FOOTER})\.?[ \t]*+$")
_NOTICE = re.compile(
    rf"(?:{say.NOTICE})(?=[^.]{{0,200}}(?i:{say.CONFIDENTIAL}))"
    rf"(?=(?s:.{{0,300}})(?i:{say.RECIPIENT}))(?:[^\n]|\n(?!\s*\n)){{0,2000}}+"
)
_CONFIDENTIAL = re.compile(say.CONFIDENTIAL)
_MAY_CLOSE = (
    rf" ++(?:{capitalized(say.FAREWELL)}|{capitalized(say.THANKS)}, [A-Z]"
    rf"|Sent [fvw]|Get Out|Env[oi]|Inviato|Ver[zs][ot]|Von mei|Gesendet|S[ek][ni][dc]"
    rf"|Wysł|Отпр|{say.NOTICE})"
)
_BEFORE_COLON = [
    *re.findall(r"\w\w+", f"{say.FROM}|{say.WROTE}"),
    r"De\s",
    r"crit\s",
    r"From\*",
    "message",
]
_TIME_AND_VERB = rf"\d\d[^:{END}]{{0,12}} (?:{say.WROTE}) "
#: A text of one line is taken for mail only if it has one of these.
_HINTS = [
    re.compile(hint)
    for hint in (
        f"\n[^{END}]*+",
        rf"{START}(?:>|{capitalized(say.GREETING)}(?!\w)|お世話|いつも)",
        rf"{END}(?<=(?:[Pp]hone| iPad|droid|r iOS|endet){END})",
        f":(?:{'|'.join(f'(?<={word}:)' for word in _BEFORE_COLON)}|{_TIME_AND_VERB})",
        *(rf"\{mark}{_MAY_CLOSE}" for mark in ".!?"),
        "：",
        f"--(?!-){_ORIGINAL}",
    )
]
#: A signature and a footer lie within so many lines, or characters of one line.
_LAST_LINES, _END = 20, 250
#: A line of a signature has fewer words in lower case than this.
_PROSE = 4
_WORD = re.compile(r"[^\W\d_]")


def without_mail(texts: list[str]) -> list[str]:
    """Return :func:`own_words` of each text, at next to no cost for plain ones."""
    return apply_to(texts, rows_with(texts, _HINTS), own_words)


def own_words(text: str) -> str:
    """Return what the sender wrote. A mail that only quotes keeps its quotation."""
    rest = whole = text.replace("\r\n", "\n")
    if ">" in rest or ":" in rest or "--" in rest or "：" in rest:
        rest = _without_quotations(rest)
    if _CONFIDENTIAL.search(rest):
        rest = _unless_empty(_NOTICE.sub("", rest), rest)
    unsigned = _unless_empty(_without_signature(rest), rest)
    if greeting := _GREETING.match(unsigned):
        body = unsigned[greeting.end() :].strip()
        if closing := _LETTER_CLOSING.search(body, max(len(body) - _END, 0)):
            body = body[: closing.start()]
        unsigned = _unless_empty(body, unsigned)
    return _without_last_name(unsigned, is_mail=unsigned != whole.rstrip())


def without_thread(text: str) -> str:
    """Return the start of a mail, up to the quotation at its end."""
    own = text[: _start_of_quotation(text, marked_too=True)]
    if own is text:
        return text
    own = own.rstrip("-_*> \r\n")
    return own if own_words(own).split() == own_words(text).split() else text


def _start_of_quotation(text: str, *, marked_too: bool = False) -> int:
    """Return where the earlier messages begin that fill the rest of a mail."""
    starts = [len(text)]
    if divider := _find_divider(text):
        starts.append(divider.start())
    for sender in _FROM.finditer(text):
        if _count_labels(text, sender.start()) > 1:
            starts.append(sender.start())
            break
    for start, end in _attributions(text):
        # Below quoted lines that are marked as such, the sender may go on.
        if marked_too or not (_is_marked(text, end) or _is_marked_line(text, start)):
            starts.append(start)
            break
    return min(starts)


def _unless_empty(rest: str, text: str) -> str:
    return rest if rest is text or _WORD.search(rest) else text


def _without_quotations(text: str) -> str:
    # Each turn opens one more level of a mail that has no words of its own.
    for _ in range(4):
        body = _without_marked_lines(_without_header(text))
        start = _start_of_quotation(body)
        if body is text and start == len(text):
            break
        own = body[:start].rstrip("-_*> \n")
        if "\n" not in text and (_FOR_MACHINES.match(own) or _LABEL.match(own)):
            break  # The mail's own header, in one line with its body.
        said = _without_signature(f"{own}\n") + "\n"
        if greeting := _GREETING.match(said):
            said = said[greeting.end() :]
        if _WORD.search(_POINTER.sub("", said)):
            return own
        text = _unless_empty(_opened(text), text)
    return text


def _opened(text: str) -> str:
    """Return the quotation, without the line that introduces it and its marks."""
    if (divider := _find_divider(text)) and not _is_marked_line(text, divider.end()):
        text = text[divider.end() :]
    elif spans := _attributions(text):
        text = text[spans[0][1] :]
    else:
        text = text[_start_of_quotation(text) :] or text
    return _QUOTE_MARKS.sub("", text).strip()


def _find_divider(text: str) -> re.Match[str] | None:
    return _DIVIDER.search(text) or _FORWARDED.search(text)


def _count_labels(text: str, start: int) -> int:
    """Count the kinds of labels after a "From:". "To:" and "Date:" are one kind.

    So a journey's "From: Leeds To: York Date: 3 May" is no header, which has two.
    """
    if text[start - 1 : start].isalnum():
        return 0
    labels = _LABEL.finditer(text[start : start + _HEADER])
    return len({label.lastgroup for label in labels} - {"sender"})


def _without_header(text: str) -> str:
    """Drop the header that opens a mail, but for its subject."""
    if not _FIELD.match(text.lstrip()):
        return text
    lines = text.lstrip().split("\n")
    fields = list(takewhile(_FIELD.match, lines))
    header = "\n".join(fields)
    sender = _FROM.search(header)
    if not sender or _count_labels(header, sender.start()) + ("@" in header) < 2:
        return text
    if len(fields) == 1:  # The body follows the subject in the same line.
        labels = [label for label in _LABEL.finditer(header) if label["subject"]]
        if sender.start() or not labels:
            return text
        kept = [_without_reply_marks(header[labels[0].end() :])]
    else:
        kept = [_said_in_field(field) for field in fields]
    body = "\n".join(lines[len(fields) :])
    if greeting := _GREETING.match(body):
        body = body[greeting.end() :]
    return "\n".join([*filter(None, kept), body])


def _said_in_field(field: str) -> str:
    if label := _LABEL.match(field):
        return _without_reply_marks(field[label.end() :]) if label["subject"] else ""
    # A web form's "Message:" can follow its "From:".
    return "" if _FOR_MACHINES.match(field) else field


def _without_reply_marks(subject: str) -> str:
    return _REPLY_MARKS.sub("", subject, count=1)


def _attributions(text: str) -> list[tuple[int, int]]:
    """Return the spans of lines such as "On 3 May 2024 at 10:15, Ann wrote:"."""
    spans = [m.span() for m in _DATED_SENDER.finditer(text)] if "@" in text else []
    if "wrote:\n" in text:
        spans += [m.span() for m in _UNDATED.finditer(text)]
    for verb in _WROTE.finditer(text):
        first = max(verb.start() - 200, 0)
        if opening := _ON.search(text[first : verb.start()]):
            start = first + opening.start()
            line = text[start : verb.end()]
            ends_line = not text[verb.end() : verb.end() + 2].strip(" \r")[:1].strip()
            is_stamped = _STAMP.search(line if ends_line else line[:-1])
            if is_stamped and "\n\n" not in line:
                spans.append((start, verb.end()))
    return sorted(set(spans))


def _is_marked(text: str, position: int) -> bool:
    """Tell whether the next line with anything in it is a quoted one."""
    rest = text[position : position + 20].lstrip(" \r")
    return rest.startswith("\n") and rest.lstrip().startswith(">")


def _is_marked_line(text: str, position: int) -> bool:
    line = text[max(position - 200, 0) : position].rpartition("\n")[2]
    return bool(_QUOTED.match(line))


def _without_marked_lines(text: str) -> str:
    """Drop the lines that begin with ">", and those that say who wrote them."""
    if ">" not in text or not _QUOTE_MARKS.search(text):
        return text
    pieces: list[str] = []
    reached = 0
    for start, end in _attributions(text):
        if _is_marked(text, end):
            pieces += text[reached:start], "\n> \n"
            reached = end
    kept: list[str] = []
    is_quoting = is_list = False
    for line in "".join([*pieces, text[reached:]]).split("\n"):
        if not _QUOTED.match(line) or (not is_quoting and _COMPARISON.match(line)):
            if line.strip() or (kept and kept[-1].strip()):
                kept.append(line)
            is_quoting, is_list = is_quoting and not line.strip(), False
        elif is_list:
            kept.append(line)
        elif not is_quoting:
            above = (
                "".join(kept[-2:]).strip()
                if kept and not kept[-1]
                else "".join(kept[-1:])
            )
            if _WROTE.search(above[-200:]) and above.endswith(":"):
                del kept[-1 if kept[-1] else -2 :]
            elif above.endswith(":") and line.strip() != ">":
                is_list = True  # Some people use the mark as a bullet.
                kept.append(line)
            is_quoting = not is_list
    return "\n".join(kept)


def _without_signature(text: str) -> str:
    head, end = text[:-_END], text[-_END:]
    if footer := _FOOTER.search(end):
        text = head + end[: footer.start()] + end[footer.end() :]
    text = text.rstrip()
    lines = text.rsplit("\n", _LAST_LINES)
    for position in range(1, len(lines)):
        if closing := _CLOSING_LINE.fullmatch(lines[position].strip()):
            rest = _after_signature(lines[position + 1 :], bool(closing["name"]))
            if rest is not None:
                return "\n".join([*lines[:position], *rest]).rstrip()
    if closing := _CLOSING_WORDS.search(text, max(len(text) - _END, 0)):
        return text[: closing.start()].rstrip()
    return text


def _after_signature(lines: list[str], is_named: bool) -> list[str] | None:
    """Return the prose below a closing, or None if no name follows that."""
    is_apart = [
        not above.strip() for above, line in pairwise(["-", *lines]) if line.strip()
    ]
    lines = [line.strip() for line in lines if line.strip()]
    if (
        lines
        and not is_named
        and not _IS_NAME.fullmatch(lines[0].split("|")[0].strip())
    ):
        return None
    for position, line in enumerate(lines):
        n_plain = len(_PLAIN_WORD.findall(line))
        is_sentence = n_plain and line[-1] in ".!?。"
        if (
            _POSTSCRIPT.match(line)
            or is_sentence
            or n_plain >= (2 if is_apart[position] else _PROSE)
        ):
            return lines[position:]
    return []


def _without_last_name(text: str, *, is_mail: bool) -> str:
    """Drop the name that stands alone under a mail, or after a dash under any text."""
    above, _, last = text.rpartition("\n")
    has_dash = last.startswith(("-", "–")) and last[0] not in above
    is_name = (has_dash or (is_mail and last[:1].isupper())) and _IS_NAME.fullmatch(
        last
    )
    is_apart = above.endswith(("\n", ".", "!", "?"))
    return _unless_empty(above.rstrip(), text) if is_name and is_apart else text
