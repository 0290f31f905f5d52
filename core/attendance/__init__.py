"""Who came and went: checking in and out, who is here, their hours, and calls for help."""
