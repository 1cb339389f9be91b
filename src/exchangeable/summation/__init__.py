"""Recurrences, closed forms and expansions in n. They are found here, and are not trusted."""
