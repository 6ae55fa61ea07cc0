"""The parts that pages, panels and dialogs are built from."""
