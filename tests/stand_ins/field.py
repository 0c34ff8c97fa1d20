"""A small made-up research field, for a test that needs all the services to have something to say."""

import random

from foreread.records import Entry, Paper

TOPICS = {
    "cs.HC": [
        "graph visualization",
        "volume rendering",
        "eye tracking",
        "visual analytics",
        "color perception",
    ],
    "cs.CR": [
        "malware detection",
        "side-channel attacks",
        "public key encryption",
        "phishing",
        "access control",
    ],
}
_ANGLES = ["A study", "An evaluation", "A survey", "A model", "A toolkit", "A theory"]


def fill(arxiv, openalex, seed=0):
    """Stock both services, and return the library of a reader in cs.HC."""
    rng, library = random.Random(seed), []
    for category, topics in TOPICS.items():
        dois = []
        for number in range(60):
            topic, year = topics[number % 5], 2014 + number // 6
            title = f"{_ANGLES[number % 6]} of {topic} in {year}"
            doi, abstract = f"10.5555/{category[3:].lower()}.{number}", f"We present new results on {topic}."
            authors = [f"{category[3:]} Author {letter}" for letter in rng.sample("ABCDEFGHIJKL", 2)]
            cites = rng.sample(dois, min(len(dois), 6))
            openalex.publish(doi, title, f"{year}-06-15", abstract=abstract, authors=authors, cites=cites)
            dois.append(doi)
            if category == "cs.HC" and number < 30 and number % 5 < 2:
                library.append(Entry(Paper(title, year=year, doi=doi)))
        for number, topic in enumerate(topics):
            arxiv_id = f"{arxiv.today:%y%m}.{len(arxiv.records) + 1:05}"
            arxiv.announce(
                arxiv_id, f"Rethinking {topic}", f"Result {number} on {topic}.", categories=category
            )
    return library
