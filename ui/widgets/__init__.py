"""The look, and the widgets that the operator window, the kiosk and the dialogs share."""
