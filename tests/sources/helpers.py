from foreread.sources.updating import sync_all
from foreread.store import sources


def sync(workspace):
    """The one source's report, without the models' refresh that `update` ends with."""
    (report,) = sync_all(workspace, workspace.sources())
    return report


def titles(workspace, reader=None):
    if reader:
        return sorted(entry.paper.title for entry in workspace.library(reader))
    return sorted(title for (title,) in workspace.database.execute("SELECT title FROM papers"))


def turn_back(workspace, **days):
    """Make every source remember earlier days, as if time had passed."""
    for source in workspace.sources():
        state = sources.state_of(workspace.database, source.id)
        sources.save_state(workspace.database, source.id, state | (days or {"day": "2000-01-01"}))
