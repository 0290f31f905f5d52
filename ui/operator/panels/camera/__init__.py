"""The panels for the live picture, its verdict and the enrolment form."""
