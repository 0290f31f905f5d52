"""What the operator window does: each class carries out the intents of one subject and keeps its panels current."""
