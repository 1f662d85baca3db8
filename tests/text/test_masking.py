import phonenumbers
import pytest
from phonenumbers import PhoneNumberFormat, PhoneNumberType

from sktopic._text.masking import find_details, mask, replace_details

PRIVATE = {
    "e-mail": """
        ann@example.org | Ann.O'Neil+shop@mail.example.co.uk | jörg@müller.example
        | ann＠example.org | ann&#64;example.org | ann%40example.org | ann@gmail
        | ann [at] example [dot] org | ann at example dot org | ann @ example.org
        | иван@пример.рф | 5550123@example.org | ann.lee at example.org
        | ann at gmail.com
    """,
    "number": """
        (415) 555-0123 | 415.555.0123 | 555-0123 | 1-800-555-0123 | 1-800-FLOWERS
        | +1 415 555 0123 ext. 12 | +44 (0)20 7946 0958 | 0171 / 123 456 78 | +683 7290
        | 06.12.34.56.78 | 8 (495) 123-45-67 | ０３－１２３４－５６７８ | ٠٥٠١٢٣٤٥٦٧
        | 415\u00a0555\u20110123 | 612 345 678 | 4111 1111 1111 1111 | 3782-822463-10005
        | 4000 1000 2000 3000 | 078-05-1120 | 123.456.789-09 | 20481973 | 192.168.1.10
        | DE89 3704 0044 0532 0130 00 | GB29 NWBK 6016 1331 9268 19 | QQ 12 34 56 C
        | FR14 2004 1010 0505 0001 3M02 606 | 090ー1234ー5678 | 090・1234・5678
        | 415/555/0123 | 06/12/34/56/78 | 415_555_0123 | 4111,1111,1111,1111
        | 2001:db8:85a3:0:0:8a2e:370:7334 | fe80::1ff:fe23:4567:890a | 00:1A:2B:3C:4D:5E
    """,
    "identifier": """
        DE89370400440532013000 | 123e4567-e89b-12d3-a456-426614174000 | X1234567
        | ORD-2024-001234 | 1Z999AA10123456784 | key_a8Bf3kQ9zLm2Xc7V | 9f86d081884c7d65
        | KQWERTZUIOPA7SDFGHJK
    """,
    "handle": "@ann_lee ",
}
ORDINARY = """
    $1,299.00 | 1.234.567,89 | 1 250 000 € | €1500000 | 1,234,567 | 19.99 - 29.99
    | ¥1234567 | Rs. 1,25,000 | USD 2499950 | 1500-2000 | 100000 | 250 000 | 3.14159265
    | 2024-01-31 | 31/01/2024 | 31.01.24 | 1-2-24 | 31-Jul-2018 | 20240131 | 2019-2020
    | 2024-01-31 09:30:15 | 2024-01-31T09:30:15.123Z | 01.02.2024 - 15.02.2024 | 1970–73
    | 09:30-17:00 | 9.30-17.00 | March 31 2024 | 2021 2022 2023 | 24/7 | 120-150
    | v2.14.10.100 | 10.15.7 | 120.0.6099.109 | 10.0.19045.3803 | 4K | 1080p60 | 5G
    | 1920x1080 | RTX3080 | i7-1165G7 | COVID-19 | 10000mAh | WH-1000XM4 | 3@4.50
    | example.org | https://example.org | and/or | node.js/express | 12.99 15.99
    | at home | me @ home | bought at example.org | 2024. 12. 31. | 20240131T093015Z
    | 10h30-12h30 | 120x60x75 | RTX 4090 24GB | 115.12.0 | 8.12.104 | 5.15.0-91
    | Chrome/120.0.0.0 | call me on 12.03.24 | 128/256/512 | 2021/2022/2023/2024
    | std::vector | why?not
"""


def listed(text):
    return [part.strip() for part in text.split("|")]


@pytest.mark.parametrize("frame", ["{}", "Here: {}, thanks.", "({})", "请打{}谢谢"])
def test_details_go_whole_and_nothing_else_does(frame):
    for kind, details in PRIVATE.items():
        for detail in listed(details):
            assert mask(frame.format(detail)) == frame.format(f"[{kind}]"), detail
    for ordinary in listed(ORDINARY):
        assert mask(frame.format(ordinary)) == frame.format(ordinary)


@pytest.mark.parametrize(
    "form", [PhoneNumberFormat.NATIONAL, PhoneNumberFormat.INTERNATIONAL]
)
@pytest.mark.parametrize("kind", [PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE])
def test_the_phone_numbers_of_every_country(kind, form):
    for region in phonenumbers.SUPPORTED_REGIONS:
        if number := phonenumbers.example_number_for_type(region, kind):
            written = phonenumbers.format_number(number, form)
            # A few islands have numbers that only a word tells from a count or a date.
            is_short = sum(map(str.isdigit, written)) < 7
            frame = "Call {} today" if is_short else "Try {} today"
            assert mask(frame.format(written)) == frame.format("[number]"), region


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("See https://a.example/reset?key=abc.", "See https://a.example/[link]."),
        ("(www.a.example/in/ann-lee)", "(www.a.example/[link])"),
        ("bit.ly/3xYz, a.com?id=ann", "bit.ly/[link], a.com?[link]"),
        ("ftp://ann:secret@a.example/x", "ftp://[link]@a.example/[link]"),
        ("http://10.20.30.40:80/ann", "http://[number]:80/[link]"),
        ("file:///home/ann/cv.pdf", "file:///[link]"),
        ("A.COM/ANN a.store/ann", "A.COM/[link] a.store/[link]"),
        ("localhost:80/ann 10.20.30.40/ann", "localhost:80/[link] [number]/[link]"),
        ("wiki/edit?user=ann a.com;key=abc", "wiki/edit?[link] a.com;[link]"),
        (r"https:\/\/a.example\/ann", r"https:\/\/a.example\/[link]"),
        ("https%3A%2F%2Fa.example%2Fann", "https%3A%2F%2Fa.example%2F[link]"),
        ("Konto 12345678 EUR 500", "Konto [number] EUR 500"),
        ("415 555 0123 9am", "[number] 9am"),
        ("On 2024-01-31 415 555 0123 rang", "On 2024-01-31 [number] rang"),
        ("415 555 0123 31/01/2024 09:30", "[number] 31/01/2024 09:30"),
        ("Paid $20 415-555-0123 $30", "Paid $20 [number] $30"),
        ("tel-4155550123 or\n415 555\n0123", "tel-[number] or\n[number]"),
        ("card ending in 4417, PIN 0042", "card ending in [number], PIN [number]"),
        ("カードのPIN 0042", "カードのPIN [number]"),
        ("ask @ann.lee92.", "ask [handle]."),
        ("sort code 12-03-20", "sort code [number]"),
    ],
)
def test_details_beside_other_text(text, masked):
    assert mask(text) == masked


def test_no_stretch_of_a_text_shows_a_part_of_a_detail():
    text = "Ring 415 555 0123 now"
    for cut in range(len(text)):
        halves = [
            replace_details(text, find_details(text), *ends)
            for ends in [(0, cut), (cut, None)]
        ]
        assert "".join(halves).replace("[number]" * 2, "[number]") == mask(text)
