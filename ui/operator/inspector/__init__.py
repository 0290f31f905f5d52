"""The inspector, which compares an enrolled head with a face and explains their score, and the evaluation window."""
