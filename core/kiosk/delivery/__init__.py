"""Sending a kiosk's events to doors and other systems: visits until they arrive, all else at once or never."""
