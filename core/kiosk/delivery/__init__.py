"""Sends a kiosk's events to other systems. Visits are retried until they arrive; other events are tried once."""
