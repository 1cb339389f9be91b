"""Laws of statistics, in closed form or by recurrence. They know nothing of models."""
