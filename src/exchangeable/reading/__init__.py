"""Files into counts. What arithmetic and structure leave open is asked, and never guessed."""

from exchangeable.reading.counts import FileCounts
from exchangeable.reading.options import LAYOUTS, MISSING
from exchangeable.reading.read import read_counts

__all__ = ["LAYOUTS", "MISSING", "FileCounts", "read_counts"]
