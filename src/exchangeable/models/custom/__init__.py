"""Users' own rules and laws."""
