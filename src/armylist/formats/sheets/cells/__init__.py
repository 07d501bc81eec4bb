"""Cells, and how each kind of value is spelt in one."""
