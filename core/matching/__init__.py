"""The recognition methods, behind one protocol and one calibrated score."""
