"""The operations that readings are made of, run exactly on the cells."""
