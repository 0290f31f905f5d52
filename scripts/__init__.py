"""Fitting and measuring. Run each from the checkout, as `python -m scripts.NAME`."""

import app  # noqa: F401 - it limits BLAS to one thread, and the scripts must measure what users run
