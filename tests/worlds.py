"""Small made-up corpora, written as dictionaries."""

import random
from dataclasses import dataclass, field
from datetime import date

import numpy as np
from scipy import sparse

from foreread.corpus import Catalogue, Corpus, Histories
from foreread.corpus.catalogue import Content
from foreread.corpus.days import day_of
from foreread.records import Paper
from foreread.taxonomy.tree import Taxonomy
from tests.transcription import Transcription


@dataclass
class World:
    parent: dict  # concept → its parent or None, parents first
    concepts: dict  # paper → {concept: weight}
    posts: list  # (reader, paper, date or None)
    papers: dict = field(default_factory=dict)  # paper → its metadata, where that matters
    alpha: float = 0.4

    def corpus(self):
        concept_ids = tuple(self.parent)
        parents = tuple((concept_ids.index(above),) if above else () for above in self.parent.values())
        taxonomy = Taxonomy("made up", concept_ids, concept_ids, parents, (None,) * len(parents))
        ids = sorted(self.concepts)
        papers = [self.papers.get(paper) or Paper(" ".join(self.concepts[paper])) for paper in ids]
        weights = [[self.concepts[paper].get(concept, 0) for concept in concept_ids] for paper in ids]
        catalogue = Catalogue(
            np.array([paper.encode() for paper in ids], np.bytes_),
            np.array([day_of(paper.published) for paper in papers], np.int32),
            np.ones(len(ids), bool),
            Content.of(papers, sparse.csr_array(np.reshape(weights, (len(ids), len(parents)))), None),
            np.zeros((len(parents), 384)),
        )
        names = sorted({reader for reader, _, _ in self.posts})
        reader_rows, paper_rows = ({name: row for row, name in enumerate(all_)} for all_ in (names, ids))
        posts = [(reader_rows[reader], paper_rows[paper], day_of(day)) for reader, paper, day in self.posts]
        histories = Histories.from_posts(names, *np.array(posts, np.int64).reshape(-1, 3).T, len(ids))
        return Corpus(taxonomy, catalogue, histories, self.alpha)

    def transcription(self):
        libraries = {}
        for reader, paper, _ in self.posts:
            library = libraries.setdefault(reader, {})
            library[paper] = library.get(paper, 0) + 1
        return Transcription(self.parent, self.concepts, libraries, self.alpha)


def random_world(seed, readers=40, papers=60, concepts=50):
    """Full of the hard cases: equal trees, equal libraries, papers without concepts, repeated posts."""
    rng = random.Random(seed)
    parent = {}
    for number in range(rng.randint(3, concepts)):
        parent[f"c{number}"] = rng.choice([None, *parent])
    draw_weight = rng.choice([rng.random, lambda: rng.choice([0.25, 0.5])])
    carried = {
        str(number): {concept: draw_weight() for concept in rng.sample(list(parent), rng.randint(0, 3))}
        for number in range(rng.randint(1, papers))
    }
    posts, library = [], []
    for reader in range(rng.randint(1, readers)):
        if not library or rng.random() < 0.8:
            library = rng.choices(list(carried), k=rng.randint(1, 12))
        posts += [(str(reader), paper, date(rng.randint(2015, 2020), 1, 1)) for paper in library]
    return World(parent, carried, posts, alpha=rng.choice([0, 0.4, 0.5, 1]))


def drifting_world(seed=0, readers=150, topics=16, years=range(2014, 2022)):
    """Topics form a ring, and each year every reader moves on to the next one."""
    rng = random.Random(seed)
    parent = {"area": None} | {f"topic{topic}": "area" for topic in range(topics)}
    words = [["".join(rng.choices("bcdfgklmnprtvz", k=6)) for _ in range(14)] for _ in range(topics)]
    world = World(parent, {}, [])
    shelves = [[] for _ in range(topics)]
    starts = [rng.randrange(topics) for _ in range(readers)]
    for year in years:
        for topic in range(topics):
            for number in range(5):
                paper = f"{year}-{topic}-{number}"
                world.concepts[paper] = {f"topic{topic}": rng.uniform(0.4, 0.8)}
                title = " ".join(rng.sample(words[topic], 6))
                world.papers[paper] = Paper(title, year=year, published=date(year, 1, 1), id=paper)
                shelves[topic].append(paper)
        for reader, start in enumerate(starts):
            recent = shelves[(start + year) % topics][-12:]
            world.posts += [
                (f"r{reader}", paper, date(year, rng.randint(1, 12), 15)) for paper in rng.sample(recent, 5)
            ]
    return world


def lists_of(corpus, ranking):
    return [corpus.catalogue.ids_of(row[row >= 0]) for row in ranking.papers]


def tree_of(corpus, trees, row=0):
    weights = trees[[row]].toarray()[0]
    return {concept: weight for concept, weight in zip(corpus.taxonomy.ids, weights, strict=True) if weight}
