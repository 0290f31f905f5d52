"""The commands that set up and check this machine and its cameras."""
