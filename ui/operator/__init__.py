"""The operator's window. Panels show values and emit intents; the modules in `actions` carry the intents out."""
