"""What a sender wrote is read, and nothing else of a mail."""

import pytest

from sktopic._text.own_text import Form

BODY = "The kettle leaks at the base.\nPlease send a new one."
OLD = "We have received your request, and will answer soon."
THREAD = (
    "From: Ann Lee <ann@shop.example>\nSent: Monday, May 6, 2024 3:15 PM\n"
    f"To: Bo Park\nSubject: RE: Order 12\n\n{OLD}"
)
MAILS = [
    "Hello Ann Lee.\n{}\nThank you.\nBo Park",
    f"Hi Ann,\n\n{{}}\n\nKind regards,\nBo\n\n{THREAD}",
    f"Dear Mr. Lee,\n{{}}\nThanks,\nBo Park\n\n-----Original Message-----\n{THREAD}",
    f"{{}}\n\nSent from my iPhone\n\nOn 6 May 2024, at 15:15, Ann Lee wrote:\n\n{OLD}",
    f"{{}}\n\nOn Mon, May 6, 2024 at 3:15 PM Ann <\na@shop.example> wrote:\n\n> {OLD}",
    "Dear Sir or Madam,\n{}\nYours faithfully,\nBo Park\nHead of sales | Acme\n+44 20",
    "Hello support team,\n\n{}\n\nBest regards\nBo van Dam\n\nThis e-mail and any "
    "attachments are confidential, and only for the intended recipient. Delete it.",
    "Sehr geehrte Frau Lee,\n\n{}\n\nMit freundlichen Grüßen\nBo Park\n\nVon: Ann\n"
    f"Gesendet: Montag, 6. Mai 2024 15:15\nAn: Bo\nBetreff: AW: Frage\n\n{OLD}",
    "{}\n\nVon meinem iPhone gesendet\n\nAm 06.05.2024 um 15:15 schrieb Ann Lee "
    f"<a@shop.example>:\n> {OLD}",
    "Bonjour Madame Lee,\n\n{}\n\nCordialement,\nBo\n\nLe lun. 6 mai 2024 à 15:15, "
    f"Ann Lee a écrit\u00a0:\n> {OLD}",
    "Hola Ana:\n{}\nUn saludo,\nBo\n\nDe: Ana\nEnviado el: lunes, 6 de mayo\n"
    f"Para: Bo\nAsunto: RE: Pedido\n\n{OLD}",
    f"{{}}\nGet Outlook for iOS\n________________________________\n{THREAD}",
    f"{{}}\n\n发件人: Ann\n发送时间: 2024年5月6日 15:15\n主题: 回复\n\n{OLD}",
]
WITH_LINES = [
    "Hi Ann - {} Thanks Bo Park",
    "{}\n\n- Bo Park",
    "{}\n\nBo Park\n\nSent from my Samsung Galaxy smartphone.",
    f"{{}}\n\nOn Monday, Ann Lee wrote:\n{OLD}",
    f"{{}}\n\nAnn Lee wrote on 3 May 2024:\n> {OLD}",
    f"On 6 May 2024 at 15:15, Ann wrote:\n> {OLD}\n>\n> Ann\n\n{{}}\n\n-- \nBo\nAcme",
    f"Ann Lee writes:\n>{OLD}\n{{}}",
    f"hi ann,\n{{}}\ncheers\nbo\n\n2024年5月6日(月) 15:15 <a@b.example>:\n> {OLD}",
    "Hi Ann,\n{}\nBo",
    f"<div>Hi Ann,<br>{{}}</div><blockquote class='q'><p>{OLD}</p></blockquote>",
    f"[quote=Ann]{OLD}[/quote][b]{{}}[/b]",
    "From: Bo <b@mail.example>\nTo: Ann\nDate: 6 May 2024\nX-Id: 1\n\nHi Ann,\n{}",
]


def read(text):
    return " ".join(Form()([text])[0].split())


@pytest.mark.parametrize("newline", ["\n", "\r\n", " ", "<br>"])
@pytest.mark.parametrize("mail", MAILS, ids=range(len(MAILS)))
def test_only_the_body_is_read(mail, newline):
    if newline == "<br>":
        mail = mail.replace("<", "&lt;").replace(">", "&gt;")
    assert read(mail.format(BODY).replace("\n", newline)) == " ".join(BODY.split())


@pytest.mark.parametrize("mail", WITH_LINES, ids=range(len(WITH_LINES)))
def test_lines_show_more_of_the_form(mail):
    assert read(mail.format(BODY)) == " ".join(BODY.split())


@pytest.mark.parametrize(
    ("mail", "expected"),
    [
        (f"> {OLD}", OLD),
        (f"On 6 May 2024 at 15:15, Ann wrote:\n> {OLD}", OLD),
        (
            f"Hi Bo,\n\n---------- Forwarded message ---------\n{THREAD}",
            f"Order 12 {OLD}",
        ),
        (f"FYI\n\n{THREAD}", f"Order 12 {OLD}"),
        ("From: b@mail.example\nSubject: Lid\nProblem: leaks", "Lid Problem: leaks"),
        ("> Which model?\nThe red one.\n> Since when?\nMay.", "The red one. May."),
        ("It leaks.\nThanks,\nBo\nPS: The lid too", "It leaks. PS: The lid too"),
        ("It leaks.\nRegards,\nBo\n\nAlso it hums.", "It leaks. Also it hums."),
    ],
)
def test_all_that_a_mail_says_is_kept(mail, expected):
    assert read(mail) == expected


@pytest.mark.parametrize(
    "text",
    [
        "On Monday your agent wrote: we will refund you. Nothing came.",
        "On 3 May you wrote: it is on its way. It is not.",
        "Cancelled. From: Leeds To: York Date: 3 May. I want my money.",
        "Waiting times\n> 3 hours in the queue\nis too long",
        "Problems:\n> slow\n> rude",
        "Thanks\nThe parcel came late and wet",
        "Nice shop.\nThanks\nThe parcel came late",
        "It was cheaper elsewhere. Best Buy",
        "It came early. Thanks Amazon!",
        "Hello Fresh boxes are late",
        "hello, how are you",
        "Sent from my home address and never arrived",
        "This message says my data is confidential. Why?",
        "How do I centre a <div> if a**2 > b**2?",
        "Kind regards",
        "It came. Thanks. Great Product",
        "It came late.\n\nVery Disappointed",
        "Bad:\n- It leaks.\n- Slow Delivery",
        "It boils fast.\nBest Kettle Ever",
        "New entry\nFrom: b@mail.example\nSubject: Lid\nMessage: It leaks.",
        "Sent from my iPhone",
        "NÃO É BOM, «déjà» … Größe",
    ],
)
def test_what_only_looks_like_form_stays(text):
    assert Form()([text]) == [text]


@pytest.mark.parametrize("codec", ["cp1252", "latin-1", "mac_roman"])
@pytest.mark.parametrize(
    "text", ["Délai dépassé à Zürich", "It’s late", "Größe", "año"]
)
def test_garbled_accents_are_mended(text, codec):
    garbled = text.encode().decode(codec)
    assert Form()([garbled, f"{garbled}\nCafé"]) == [text, f"{text}\nCafé"]
