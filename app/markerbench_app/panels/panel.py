"""What every panel of the settings column is made from."""

from typing import ClassVar

from PySide6.QtWidgets import QWidget

from markerbench_app.workspace import Entry, Workspace


class Panel(QWidget):
    """Shows part of the current settings, and sends the user's edits to the workspace."""

    title: ClassVar[str]
    starts_open: ClassVar[bool] = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace

    @property
    def entry(self) -> Entry:
        assert self.workspace.current is not None
        return self.workspace.current

    def refresh(self) -> None:
        raise NotImplementedError

    def summary(self) -> str:
        """One line, for when the panel is folded away."""
        raise NotImplementedError
