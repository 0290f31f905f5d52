"""The main window's attendance panels: who is here, the latest visits, and calls for help."""
