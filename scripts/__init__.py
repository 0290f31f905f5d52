"""Fitting and measuring. Run each from the checkout, as `python -m scripts.NAME`."""
