"""The dialog that saves an IP camera in the gallery."""

from PySide6.QtWidgets import QCheckBox, QLineEdit

from core.runtime.certificates import read_authority
from sensors.ip.address import Address
from sensors.ip.saved import Connection, save_camera
from sensors.ip.tunnel import present_fingerprint
from ui.operator.desk import Desk, DeskDialog
from ui.widgets.fields import PathField, hidden_field
from ui.widgets.layout import form
from ui.workers.jobs import Job

ABOUT = "The gallery keeps its address and password, encrypted."


class IpCameraDialog(DeskDialog):
    """Saves a camera. `open_then` gives its `--source` value."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Use an IP camera", ABOUT)
        self.address, self.password = QLineEdit(placeholderText="rtsp://admin@192.168.1.64/stream1"), hidden_field()
        self.name = QLineEdit(placeholderText="Optional, such as Front door")
        hint = "For https:// or rtsps://. Default: the system's authorities"
        self.authority = PathField("Authority", "The authority's certificate", placeholder=hint)
        self.trust = QCheckBox("Accept the certificate that it shows now, and no other")
        self.trust.toggled.connect(self.authority.setDisabled)
        fields = form(
            ("Address", self.address),
            ("Password", self.password),
            ("Name", self.name),
            ("Authority", self.authority.with_button),
            ("", self.trust),
        )
        self.lay_out(fields, {"Cancel": self.reject, "Connect": self._save}, primary=["Connect"])
        self.setMinimumWidth(620)

    def _save(self) -> None:
        typed, password, name = self.address.text(), self.password.text(), self.name.text().strip()
        file, trusts = self.authority.text().strip(), self.trust.isChecked()

        def save(_job: Job) -> str:
            address = Address(typed)
            authority = read_authority(file) if file and not trusts else ""
            fingerprint = present_fingerprint(address) if trusts else ""
            return save_camera(self.gallery, Connection(address.text, password, authority, fingerprint), name or None)

        self.change(save)
