"""Reading the office's member sheet: its file, its columns, and the people in its rows."""
