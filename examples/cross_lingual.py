"""
Can a model trained on English find the topics of Italian and German text?
==========================================================================

ZeroShotTM reads only a document's embedding. With a multilingual embedding model, a
sentence and its translations get the same topic. This downloads 470 MB once.
"""

from sktopic import ZeroShotTM
from sktopic.datasets import load_lee

SENTENCES = [
    (
        "Israeli troops entered the Gaza Strip after a suicide attack.",
        "Le truppe israeliane sono entrate nella Striscia di Gaza dopo un attentato.",
        "Israelische Truppen rückten nach einem Anschlag in den Gazastreifen ein.",
    ),
    (
        "The captain scored a hundred runs and won the cricket match.",
        "Il capitano ha segnato cento punti e ha vinto la partita di cricket.",
        "Der Kapitän erzielte hundert Punkte und gewann das Cricketspiel.",
    ),
    (
        "Firefighters are battling forest fires driven by strong winds.",
        "I vigili del fuoco lottano contro incendi boschivi spinti dal forte vento.",
        "Die Feuerwehr kämpft gegen Waldbrände, die starker Wind anfacht.",
    ),
    (
        "The airline's workers are on strike for higher wages.",
        "I lavoratori della compagnia aerea scioperano per salari più alti.",
        "Die Beschäftigten der Fluggesellschaft streiken für höhere Löhne.",
    ),
    (
        "American planes bombed the mountains where the Taliban leaders are hiding.",
        "Aerei americani hanno bombardato i monti dove si nascondono i capi talebani.",
        "US-Flugzeuge bombardierten die Berge, in denen sich Talibanführer verstecken.",
    ),
]

if __name__ == "__main__":
    model = ZeroShotTM(
        8,
        embedding_model="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        long_documents="chunk",
        random_state=0,
    ).fit(load_lee().data)

    words = model.top_words(5)
    for translations in SENTENCES:
        topics = model.transform(translations).argmax(axis=1)
        for sentence, topic in zip(translations, topics, strict=True):
            print(f"{topic} [{' '.join(words[topic])}] {sentence}")
        print()
