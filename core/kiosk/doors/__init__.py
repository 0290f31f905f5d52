"""Who may come in at which kiosk, when, and on what proof."""
