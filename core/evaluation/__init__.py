"""Measuring the product on a set of people, and repeating the experiments of its two papers."""
