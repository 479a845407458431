"""The recipe of the bundle that ships in the wheel."""
