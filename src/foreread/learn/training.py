from foreread.corpus import Corpus
from foreread.learn.models import Models


def learn(corpus: Corpus, horizon: int) -> Models:
    return Models()
