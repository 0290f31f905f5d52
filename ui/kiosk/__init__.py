"""The public screen. `core.kiosk` decides what it shows."""
