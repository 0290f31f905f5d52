"""The operator's dialogs for running a site: settings, doors, destinations, health, backups and the audit log."""
