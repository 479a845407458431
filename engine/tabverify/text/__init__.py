"""English as words and sentences, with their offsets."""
