"""Recognise what people write when they have nothing to say."""

import regex

from sktopic._text.spelling import plain_apostrophes

_ENGLISH = r"""
    n\W?a | not\ applicable | nil | null | nan | blank | skip | pass | x+ | none | nope
    | no | idk | dk | dunno | (?:i\ )?(?:do\ not|don'?t)\ know | not\ sure | unsure
    | no\ (?:(?:further|other|more|additional)\ )?
      (?:comments?|answer|response|opinion|idea|thanks|feedback)
    | (?:none|nothing)
      (?:\ (?:else|more|really|further))?
      (?:\ (?:to\ (?:add|say)|at\ (?:all|this\ time)|in\ particular|comes\ to\ mind))?
    | (?:i\ )?can(?:no|'?)t\ think\ of\ any(?:thing)? | prefer\ not\ to\ (?:say|answer)
"""
_OTHERS = r"""
    k\W*a | keine(?:\ (?:angaben?|ahnung))? | kein\ kommentar | nichts | nein
    | weiß\ nicht | r\W?a\W?s | rien(?:\ à\ (?:ajouter|signaler|dire))? | néant | non
    | aucune? | sans\ commentaires? | je\ ne\ sais\ pas | nada | ningun[oa] | no\ s[eé]
    | sin\ comentarios? | sem\ comentários? | não(?:\ sei)? | nenhuma? | niente | nulla
    | nessun\ commento | non\ (?:lo\ )?so | n\W?v\W?t | niets | geen(?:\ idee)? | nee
    | нет | не\ знаю | ничего | 无 | 無 | 没有 | 不知道 | (?:特に)?(?:なし|ありません)
    | 없음 | ไม่มี
"""
# An emoji is an answer, and so is a number.
_MARKS = r"[\p{P}\p{Sm}\s]*+"
_NON_ANSWER = regex.compile(rf"(?ix){_MARKS}(?:(?:{_ENGLISH}|{_OTHERS}){_MARKS})?")


def is_non_answer(text: str) -> bool:
    """Tell whether a text is blank, bare punctuation, or the like of "n/a"."""
    return bool(_NON_ANSWER.fullmatch(plain_apostrophes(text)))
