"""The English words that say nothing alone.

A stop list is no such list, since it holds "top", "ordered" and "great".
"""

#: The class of punctuation, and of the words that start another clause.
BREAK = "."
#: The function words, by the letter of their class.
WORD_CLASSES = {
    # Determiners, prepositions, conjunctions and auxiliaries.
    "D": """
        a an the my your our their his her its this these those some any each every all
        another such both
    """,
    "P": """
        of to in on at for from with by about as into onto via per than through during
        between after before within until since around over under
    """,
    "C": "and or",
    "A": """
        am is are was were be been being do does did have has had having can could will
        would shall should may might must need needs want wants wanted tried trying
    """,
    # Subjects, question words, adverbs of degree, and objects.
    "S": """
        i we he she they there i'm i've i'd i'll im ive we're we've they're it's that's
        there's she's he's you're
    """,
    "W": "how what where why when which who what's where's",
    "V": """
        very so too really quite just still always also even only more most much many
        extremely absolutely ever already yet super
    """,
    "O": "it me us them him you myself",
    # Particles.
    "R": "up out off down back",
    BREAK: "but because if that although though however while unless then please",
}
#: What people add to a negation, or write alone, when they have nothing to say.
_FILLERS = """
    add anything anyway applicable comment comments else further idea know n/a na nil
    nope ok okay opinion say sure thank thanks thing think yes
"""
FILLERS = frozenset(_FILLERS.split())
