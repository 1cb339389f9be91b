"""What a family subclasses."""
