"""The folder, its database and its settings."""

import os
from pathlib import Path

import platformdirs

from foreread.settings import Settings, read_settings
from foreread.store.database import Database


class WorkspaceBase:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        """Open the workspace in `folder`, else in `FOREREAD_WORKSPACE`, else in the user's data folder."""
        chosen = folder or os.environ.get("FOREREAD_WORKSPACE") or platformdirs.user_data_path("foreread")
        self.folder = Path(chosen).expanduser().absolute()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.cache_folder = self.folder / "cache"
        self.settings_file = self.folder / "foreread.toml"
        self.database = Database(self.folder / "foreread.sqlite")

    @property
    def settings(self) -> Settings:
        return read_settings(self.settings_file)
