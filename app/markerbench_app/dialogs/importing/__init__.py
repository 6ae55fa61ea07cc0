"""The import dialog, and the changes that can be made to a table once it is open."""
