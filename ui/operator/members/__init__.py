"""Managing members at the desk: editing records, importing sheets, filtering, and acting on a selection."""
