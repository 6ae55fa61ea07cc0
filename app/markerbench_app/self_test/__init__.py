"""`markerbench --self-test DIR`: proof that this copy of the app holds all that it needs."""
