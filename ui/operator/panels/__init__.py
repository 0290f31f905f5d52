"""The parts of the operator window. They show values and emit intents, and touch neither gallery nor camera."""
