"""The settings column: one panel for each part of the settings."""
