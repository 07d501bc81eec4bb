"""The workbench's draft: its history, its file, and its merge with changes on disk."""
