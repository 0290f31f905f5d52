"""Finding a head in a frame, its pose, and whether it is live and fit to enrol."""
