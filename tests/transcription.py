"""The paper written out plainly, with dictionaries and loops. The fast code must agree with it.

A tree maps concept to weight. A library maps paper to the number of times that it was posted.
"""

import math


def paper_tree(concepts, parent, alpha):
    tree = {}
    for concept, weight in concepts.items():
        while concept is not None:
            tree[concept] = tree.get(concept, 0) + weight
            concept, weight = parent[concept], weight * alpha
    return tree


def mean_tree(trees):
    total = {}
    for tree in trees:
        for concept, weight in tree.items():
            total[concept] = total.get(concept, 0) + weight
    return {concept: weight / len(trees) for concept, weight in total.items()}


def edit_distance(source, target):
    cost = 0
    for concept, weight in source.items():
        cost += abs(weight - target[concept]) if concept in target else weight  # substitute, or delete
    for concept, weight in target.items():
        if concept not in source:
            cost += weight  # insert
    return round(cost, 10)


class Transcription:
    def __init__(self, parent, concepts, libraries, alpha=0.4):
        self.concepts = concepts
        self.libraries = {reader: library for reader, library in libraries.items() if library}
        self.paper_trees = {paper: paper_tree(concepts[paper], parent, alpha) for paper in concepts}
        self.trees = {
            reader: mean_tree([self.paper_trees[paper] for paper in library])
            for reader, library in self.libraries.items()
        }

    def closest(self, tree, readers, count):
        return sorted(readers, key=lambda reader: (edit_distance(tree, self.trees[reader]), reader))[:count]

    def neighbours_of(self, target, h):
        return self.closest(self.trees[target], set(self.trees) - {target}, h)

    def core_of(self, target, h, k):
        neighbours = self.neighbours_of(target, h)
        return self.closest(mean_tree([self.trees[reader] for reader in neighbours]), neighbours, k)

    def paper_distance(self, target, paper):
        return edit_distance(self.trees[target], self.paper_trees[paper])

    def rank(self, target, members, top):
        counts = {}
        for member in members:
            for paper in self.libraries[member]:
                if paper not in self.libraries[target]:
                    counts[paper] = counts.get(paper, 0) + 1
        common = [paper for paper in counts if counts[paper] > 1]
        common.sort(key=lambda paper: (-counts[paper], self.paper_distance(target, paper), paper))
        rest = [paper for paper in counts if counts[paper] == 1]
        rest.sort(key=lambda paper: (self.paper_distance(target, paper), paper))
        return (common + rest)[:top]

    def cct(self, target, settings):
        return self.rank(target, self.core_of(target, settings.h, settings.k), settings.top)

    def neighbours(self, target, settings):
        return self.rank(target, self.neighbours_of(target, settings.neighbours_h), settings.top)

    def dntc(self, target, settings):
        unread = [paper for paper in self.paper_trees if paper not in self.libraries[target]]
        return sorted(unread, key=lambda paper: (self.paper_distance(target, paper), paper))[: settings.top]

    def ratings(self, reader):
        return {paper: min(posts, 2) for paper, posts in self.libraries[reader].items()}

    def cosine(self, first, second):
        first, second = self.ratings(first), self.ratings(second)
        product = sum(rating * second.get(paper, 0) for paper, rating in first.items())
        return round(product / math.hypot(*first.values()) / math.hypot(*second.values()), 10)

    def ubcf(self, target, settings):
        others = set(self.libraries) - {target}
        closest = sorted(others, key=lambda reader: (-self.cosine(target, reader), reader))[: settings.s]
        sums = {}
        for reader in closest:
            for paper, rating in self.ratings(reader).items():
                if paper not in self.libraries[target]:
                    sums[paper] = sums.get(paper, 0) + rating
        return sorted(sums, key=lambda paper: (-sums[paper] / len(closest), paper))[: settings.top]

    def future_concepts(self, target, later_papers):
        known = {concept for paper in self.libraries[target] for concept in self.concepts[paper]}
        return {concept for paper in later_papers for concept in self.concepts[paper]} - known

    def average_precision(self, future_concepts, listed):
        shares = [
            sum(concept in self.concepts[paper] for paper in listed) / 10 for concept in future_concepts
        ]
        return sum(shares) / len(shares)
