"""The words that deny, and those that decide how far they reach."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: By language, in groups between semicolons. The first of a group is its prefix.
NEGATORS = {
    "ca": "no mai tampoc; sense",
    "cs": "ne není nejsou nebyl nebyla nebylo nebyli nikdy; bez žádný žádná žádné",
    "da": "ikke aldrig; ingen intet uden",
    "de": "nicht nie niemals kaum weder; kein keine keinen keinem keiner keines ohne",
    "en": """
        not never nothing nobody noone none cannot hardly barely scarcely neither nor
        dont doesnt didnt isnt wasnt arent werent wont wouldnt cant couldnt shouldnt
        hasnt havent hadnt aint; no without; non
    """,
    "es": "no nunca jamás ni tampoco nadie; sin ningún ninguna",
    "fi": "ei en eivät emme; ilman",
    "fr": "pas ne jamais ni guère; sans aucun aucune",
    "hu": "nem sem soha nincs",
    "id": "tidak tak bukan belum nggak gak; tanpa",
    "it": "non mai né; senza nessun nessuna",
    "ja": "ない なかっ なかった ません なく",
    "nl": "niet nooit nauwelijks; geen zonder",
    "no": "ikke aldri; ingen uten",
    "pl": "nie nigdy ani; bez brak",
    "pt": "não nao nunca nem ninguém; sem nenhum nenhuma",
    "ro": "nu niciodată nici; fără",
    "ru": "не никогда ни; без нет",
    "sv": "inte ej aldrig; ingen inget inga",
    "th": "ไม่ ไม่ได้ ไม่มี ไม่ค่อย",
    "tr": "değil değildi yok yoktu",
    "uk": "не ніколи ні; без немає",
    "vi": "không chưa chẳng",
    "zh": "不 不是 不太 并不 从不 不够 不能 不会 无法; 没 没有 从未",
}
#: The prefixes of negations that can follow their word ("funktioniert nicht"), or must.
ONLY_FOLLOWING = _words("ない değil")
FOLLOWING = ONLY_FOLLOWING | _words("nicht niet pas inte ikke")
#: A negation reaches across these, and across the stop words of up to three letters.
FILLERS = _words("""
    very really quite even ever always much been being have that this these those your
    their them going most actually exactly particularly entirely longer more were such
    especially overly terribly super remotely totally completely fully truly real major
    single other further least think thought seem seems seemed feel felt will would
    sehr eine einen einem mehr ganz immer wirklich besonders noch gerade sonderlich
    très trop plus vraiment être tout était sont étaient suis
    molto troppo proprio sono stato stata affatto niente erano
    está esta estaba están estaban fueron eran sido nada demasiado
    muito estava foram eram heel echt meer zijn
    очень более совсем была было были слишком дуже було
    särskilt alls mycket særlig meget veldig jest było była bardzo zbyt foarte este fost
    terlalu begitu
""")
#: Short stop words at which a negation ends: "No I love it", "I can't say why".
NEVER_SKIPPED = _words("""
    and if i we he she im ive how why who say ask let put go got saw und ich wir et je
""")
#: Stop words that say much once they are denied.
VERDICTS = _words("""
    ok okay bad use used using useful get getting got new try run see showing show shows
    good great best better nice like liked well works worked help open opening problem
    problems able available clear right enough welcome important interested interesting
    possible allow came come coming find found sent turn turning appear changes high
    large long small full agree
    gut mag geht richtig bon bonne bien mal bom boa bem bueno buena buen buenos buenas
    bene buono buona goed bra god godt dobrze dobry хорошо baik 好 ดี
""")
#: "Not only" denies nothing, and "but" begins another clause.
ENDS_SCOPE = _words("""
    only but because nur aber sondern solo sólo pero sino seulement mais apenas mas
    alleen maar только но
""")
JOINTS = _words("or oder ou или")
_PRAISES = _words("recommend praise thank")


def is_idiom(words: list[str], place: int) -> bool:
    """Tell whether the words after a negation praise the one at ``place`` after all.

    They do in "couldn't be more helpful" and "can't recommend it enough".
    """
    if words[max(place - 2, 0) : place] in (["be", "more"], ["been", "more"]):
        return True
    return words[place] in _PRAISES and "enough" in words[place : place + 5]
