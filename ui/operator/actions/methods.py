"""Changing the method, opening an evaluation, and offering to download the model files."""

from threading import Event

from core.matching.registry import METHODS
from core.models.download import download_models
from core.models.files import MODEL_FILES, Condition, model_fault, model_status
from ui.operator.desk import Action, Desk
from ui.widgets.dialogs import Choice

SIZE_MB = sum(file.size_bytes for file in MODEL_FILES) / 1e6
OFFER = f"Two model files ({SIZE_MB:.0f} MB, from huggingface.co) improve recognition and add photos and webcams."
CHECK_MS = 500


class Methods(Action):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._cancel = Event()
        self._has_models = True
        self._method = ""  # the one that was picked, until the gallery has stored it
        self.window.header.method.activated.connect(self._choose)
        self.window.header.evaluate.clicked.connect(self._evaluate)
        desk.feed.pipeline_failed.connect(self._offer)
        desk.every(CHECK_MS, self._check)
        self._check()

    def cancel_download(self) -> None:
        self._cancel.set()

    def _evaluate(self) -> None:
        # Imported here, since the report's libraries would slow every start of the window.
        from ui.operator.inspector.evaluation_dialog import EvaluationDialog

        dialog = self.window.findChild(EvaluationDialog) or EvaluationDialog(self.desk)
        dialog.show()
        dialog.raise_()

    def _choose(self) -> None:
        method = self._method = self.window.header.method.currentData()
        if method in METHODS and METHODS[method].needs_network:
            self._offer()

        def end(fault: str = "") -> None:
            self._method = ""
            if fault:
                self.desk.notices.fault(fault)

        self.jobs.run(lambda _: self.gallery.change_settings(method=method), lambda _: end(), failed=end, key="method")

    def _check(self) -> None:
        self.window.header.show_method(self._method or self.gallery.settings.method)
        had, self._has_models = self._has_models, self.desk.recogniser.status.has_models
        if self._has_models:
            self.desk.notices.withdraw("models")
        elif had:
            self._offer()

    def _offer(self) -> None:
        if not self._has_models and "models" not in self.desk.notices.shown:
            self.jobs.run(lambda _: _offer_text(), self._show_offer, key="model offer")

    def _show_offer(self, text: str, tone: str = "") -> None:
        self.desk.notices.tell("models", text, Choice("Download", self._download, "primary"), tone=tone)

    def _download(self) -> None:
        notices, cancel = self.desk.notices, Event()
        self._cancel = cancel

        def done(_: None) -> None:
            notices.withdraw("models")
            self.desk.announce("The model files are here and their hashes are right. The gallery upgrades by itself.")

        def stop() -> None:
            job.cancel()
            cancel.set()
            self._show_offer(OFFER)

        job = self.jobs.run(
            lambda job: download_models(progress=job.report, cancel=cancel),
            done,
            failed=lambda message: self._show_offer(message, "bad"),
            progress=lambda done, total: notices.advance("models", done, total),
        )
        notices.begin("models", "Downloading the model files…", stop)


def _offer_text() -> str:
    """The text that offers the download. It names the fault if a file is there but damaged."""
    simply_absent = all(status.condition is Condition.MISSING for status in model_status())
    return OFFER if simply_absent else model_fault() or OFFER
