"""A team's own tables of units and of lists, whatever their shape."""
