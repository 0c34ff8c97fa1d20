"""Commands for the taxonomy and the classifier."""

from pathlib import Path

import click

from foreread.cli.options import PATH_OR_WORD, cluster_option, json_option, open_workspace
from foreread.cli.terminal import plain, print_json

_file_argument = click.argument("file", type=click.Path(path_type=Path))


@click.group()
def taxonomy() -> None:
    """Choose or list the concepts that papers are sorted into.

    \b
    Example:
      foreread taxonomy use acm-ccs
    """


@taxonomy.command("use")
@click.argument("sources", type=PATH_OR_WORD, nargs=-1, required=True, metavar="computing|acm-ccs|FILE...")
@click.option(
    "--language", default="en", metavar="CODE", help="The language of a file's labels. Default: en."
)
@json_option
def use_taxonomy(sources: tuple[str, ...], language: str, as_json: bool) -> None:
    """Switch to the built-in topics, to ACM CCS 2012, or to SKOS files in RDF/XML or Turtle.

    acm-ccs is downloaded once. Papers, reads and feedback stay as they are.

    \b
    Example:
      foreread taxonomy use physh.ttl
    """
    chosen = open_workspace().use_taxonomy(*sources, language=language)
    if as_json:
        print_json({"taxonomy": chosen.name, "concepts": len(chosen)})
    else:
        click.echo(plain(f"The taxonomy is now {chosen.name}. Concepts: {len(chosen):,}."))


@taxonomy.command("list")
@click.argument("words", nargs=-1)
@json_option
def list_concepts(words: tuple[str, ...], as_json: bool) -> None:
    """List the concepts with their ids; with WORDS, those whose path has them all.

    \b
    Example:
      foreread taxonomy list language models
    """
    current = open_workspace().taxonomy
    paths: list[list[str]] = []
    for label, parents in zip(current.labels, current.parents, strict=True):
        paths.append([*(paths[parents[0]] if parents else ()), label])
    found = [
        (path, concept_id, ccs)
        for path, concept_id, ccs in zip(paths, current.ids, current.ccs, strict=True)
        if all(word.casefold() in " ".join(path).casefold() for word in words)
    ]
    for path, concept_id, ccs in sorted(found):
        if as_json:
            print_json({"id": concept_id, "label": path[-1], "path": path, "ccs": ccs})
        else:
            click.echo(plain(f"{' > '.join(path)}  [{concept_id}]"))
    if not found:
        click.echo(plain(f"No concept in {current.name} has all those words."), err=True)


@click.group()
def classifier() -> None:
    """Choose, train and test what gives papers their concepts.

    \b
    Example:
      foreread classifier use tfidf
    """


@classifier.command("use")
@click.argument("name", metavar="semantic|tfidf")
@click.option(
    "--model", metavar="NAME|DIR", help="Another ONNX encoder: a name on Hugging Face, or a folder."
)
@json_option
def use_classifier(name: str, model: str | None, as_json: bool) -> None:
    """Switch to semantic (a small text model, the default) or tfidf (the paper's; needs no download).

    \b
    Example:
      foreread classifier use semantic --model ~/models/all-MiniLM-L6-v2
    """
    open_workspace().use_classifier(name, model=model)
    if as_json:
        print_json({"classifier": name})
    else:
        click.echo(f"The classifier is now {name}.")


@classifier.command()
@_file_argument
@json_option
def train(file: Path, as_json: bool) -> None:
    """Learn from labelled papers, in place of any earlier ones.

    FILE is JSON Lines, each with a "title", an optional "abstract" and a list of "concepts" ids.

    \b
    Example:
      foreread classifier train labelled.jsonl
    """
    papers = open_workspace().train_classifier(file)
    if as_json:
        print_json({"papers": papers})
    else:
        click.echo(f"The classifier is trained. Papers used: {papers:,}.")


@classifier.command()
def untrain() -> None:
    """Forget the training papers.

    \b
    Example:
      foreread classifier untrain
    """
    open_workspace().untrain_classifier()
    click.echo("The classifier now works from the taxonomy alone.")


@classifier.command()
@_file_argument
@json_option
def test(file: Path, as_json: bool) -> None:
    """Measure how often a labelled paper's top concept lies in a field that it was given.

    FILE has the same form as for `train`, and should hold other papers.

    \b
    Example:
      foreread classifier test held-out.jsonl
    """
    accuracy = open_workspace().test_classifier(file)
    if as_json:
        print_json(accuracy)
    else:
        click.echo(f"Papers            {accuracy.papers:,}")
        click.echo(f"Field precision   {accuracy.field_precision:.3f}")
        click.echo(f"Area precision    {accuracy.area_precision:.3f}")
        click.echo(f"Without concepts  {accuracy.without_concepts:,}")


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@cluster_option
@json_option
def classify(path: Path, cluster: str | None, as_json: bool) -> None:
    """Show the concepts of each paper in a library file or a data set, without storing the papers.

    \b
    Example:
      foreread classify library.bib
    """
    for paper in open_workspace().classify(path, cluster=cluster):
        if as_json:
            print_json(paper)
        else:
            lines = [f"  {concept.weight:.2f}  {plain(concept.label)}" for concept in paper.concepts]
            title = click.style(plain(paper.title), bold=True)
            click.echo("\n".join([title, *(lines or ["  No concept is close enough."])]))


COMMANDS: list[click.Command] = [taxonomy, classifier, classify]
