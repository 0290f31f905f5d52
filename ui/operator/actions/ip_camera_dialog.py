"""The dialog that saves an IP camera in the gallery."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit

from core.runtime.certificates import read_authority
from sensors.ip.address import Address
from sensors.ip.saved import Connection, save_camera
from sensors.ip.tunnel import present_fingerprint
from ui.operator.desk import Desk
from ui.widgets.dialogs import choose_paths
from ui.widgets.layout import button, row
from ui.widgets.secret import hidden_field
from ui.widgets.task_dialog import TaskDialog, form
from ui.workers.jobs import Job

ABOUT = "The gallery keeps its address and password, encrypted."


class IpCameraDialog(TaskDialog):
    def __init__(self, desk: Desk, saved: Callable[[str], object]) -> None:
        """`saved` gets the camera's `--source` value."""
        super().__init__(desk.window, desk.jobs, "Use an IP camera", ABOUT)
        self._gallery, self._saved = desk.gallery, saved
        self.address, self.password = QLineEdit(placeholderText="rtsp://admin@192.168.1.64/stream1"), hidden_field()
        self.name = QLineEdit(placeholderText="Optional, such as Front door")
        self.authority = QLineEdit(placeholderText="For https:// or rtsps://. Default: the system's authorities")
        self.trust = QCheckBox("Accept the certificate that it shows now, and no other")
        self.trust.toggled.connect(self.authority.setDisabled)
        fields = form(
            ("Address", self.address),
            ("Password", self.password),
            ("Name", self.name),
            ("Authority", row(self.authority, button("Choose…", self._choose_authority))),
            ("", self.trust),
        )
        connect = self.add_button("Connect", self._save, role="primary")
        connect.setDefault(True)
        self.lay_out(fields, self.add_button("Cancel", self.reject), connect)
        self.setMinimumWidth(620)

    def _choose_authority(self) -> None:
        title, mode = "The authority's certificate", QFileDialog.FileMode.ExistingFile
        choose_paths(self, title, lambda paths: self.authority.setText(str(paths[0])), mode=mode)

    def _save(self) -> None:
        typed, password, name = self.address.text(), self.password.text(), self.name.text().strip()
        file, trusts = self.authority.text().strip(), self.trust.isChecked()

        def save(_job: Job) -> str:
            address = Address(typed)
            authority = read_authority(file) if file and not trusts else ""
            fingerprint = present_fingerprint(address) if trusts else ""
            return save_camera(self._gallery, Connection(address.text, password, authority, fingerprint), name or None)

        self.change(save, self._finish, "Saving…")

    def _finish(self, spec: str) -> None:
        self._saved(spec)
        self.accept()
