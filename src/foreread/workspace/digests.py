"""What is new for a reader since their last digest."""

from collections.abc import Callable

from foreread.digest.digest import Digest, compose
from foreread.locks import one_at_a_time
from foreread.records import DEFAULT_READER
from foreread.store import digests, readers
from foreread.workspace.following import FollowingWorkspace

_CONCEPTS = 5


class DigestWorkspace(FollowingWorkspace):
    def digest(
        self,
        reader: str = DEFAULT_READER,
        *,
        top: int | None = None,
        explore: float | None = None,
        send: Callable[[Digest], object] = lambda digest: None,
        preview: bool = False,
    ) -> Digest:
        """The best of the papers that came since the reader's last digest, with their forecast.

        The papers count as sent once `send` has returned, unless this is a `preview`. For the forms, see
        `foreread.digest.render` and `foreread.digest.mail`.
        """
        with one_at_a_time(self.folder, "digest"):
            key = readers.key_or_default(self.database, reader)
            self._view([reader])
            assert self._latest is not None
            # A server may be answering from a little while ago; later papers are for the next digest.
            offer = digests.Offer(int(self._latest.papers.keys.max(initial=0)), self._latest.papers.revision)
            listed = self.recommend(
                reader, top=top, explore=explore, exclude=digests.old_news(self.database, key)
            )
            stale_since = None
            if not listed.papers and (earlier := digests.past(self.database, key)):
                stale_since = None if digests.any_news(self.database, key, offer) else earlier[0].made_at
            digest = compose(listed, self.forecast(reader, top=_CONCEPTS), self.sources(reader), stale_since)
            send(digest)
            if digest.papers and not preview:
                digests.mark_sent(self.database, key, digest, offer)
        return digest

    def past_digests(self, reader: str = DEFAULT_READER) -> list[Digest]:
        """The latest that had papers, newest first."""
        return digests.past(self.database, readers.key_or_default(self.database, reader))

    def feed(self, digest: Digest, *, earlier: bool = True, address: str | None = None) -> str:
        """The digest as an Atom feed, with the `earlier` ones for a feed reader that has been away."""
        from foreread.digest.render import atom

        past = [one for one in self.past_digests(digest.reader) if one != digest] if earlier else []
        key = readers.key_or_default(self.database, digest.reader)
        return atom([digest, *past], digests.feed_id(self.database, key), address)
