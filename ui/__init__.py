"""The operator window, the kiosk screen and the commands."""
