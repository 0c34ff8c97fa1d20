"""Who may use the web app and the HTTP API."""

from foreread.errors import NotFoundError
from foreread.store import accounts, tokens
from foreread.store.accounts import Member
from foreread.store.tokens import Kind, Token
from foreread.workspace.library import LibraryWorkspace


class AccountWorkspace(LibraryWorkspace):
    @property
    def has_members(self) -> bool:
        return accounts.any_members(self.database)

    def members(self) -> list[Member]:
        return accounts.members(self.database)

    def member(self, name: str) -> Member | None:
        return next(iter(accounts.members(self.database, name)), None)

    def add_member(self, name: str, *, admin: bool = False) -> str:
        """Give a reader, new or not, an account, and return the secret of their invitation."""
        with self.database.transaction():
            accounts.add(self.database, name, admin=admin)
            self.share(name, False)  # until they decide
            return self.invite(name)

    def invite(self, name: str) -> str:
        """A new invitation in place of any earlier one. It also lets a member replace a lost password."""
        with self.database.transaction():
            key = accounts.member_key(self.database, name)
            tokens.revoke_all(self.database, key, ["invitation"])
            return tokens.create(self.database, key, "invitation")

    def invited(self, invitation: str) -> str:
        """The member whom an invitation is for."""
        if token := self.token(invitation, "invitation"):
            return token.reader
        raise NotFoundError("This invitation has been used or has expired; ask your admin for a new one.")

    def join(self, invitation: str, password: str, *, shared: bool) -> str:
        """Use up an invitation, and return the member's name."""
        self.invited(invitation)
        password_hash = accounts.hashed(password)
        with self.database.transaction():
            name = self.invited(invitation)
            accounts.set_password(self.database, name, password_hash)
            self.share(name, shared)
        return name

    def password_matches(self, name: str, password: str) -> bool:
        return accounts.password_matches(self.database, name, password)

    def set_password(self, name: str, password: str) -> None:
        accounts.set_password(self.database, name, accounts.hashed(password))

    def remove_member(self, name: str) -> None:
        """End an account and its tokens. The library stays; `delete_reader` erases both."""
        accounts.remove(self.database, name)

    def create_token(self, reader: str, kind: Kind, label: str = "") -> str:
        """The secret of a new token. A `service` token acts for every reader who is not a member."""
        return tokens.create(self.database, self._reader_key(reader), kind, label)

    def token(self, secret: str, *kinds: Kind) -> Token | None:
        """The token with that secret, if it is valid and of one of those kinds."""
        token = tokens.find(self.database, secret)
        return token if token and token.kind in kinds else None

    def tokens(self, reader: str) -> list[Token]:
        """Those that last until they are revoked."""
        return tokens.lasting(self.database, self._reader_key(reader))

    def revoke_token(self, token_id: int, *, reader: str) -> None:
        tokens.revoke(self.database, self._reader_key(reader), token_id)
