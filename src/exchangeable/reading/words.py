"""What the words in a header say about a table."""

import re
from functools import lru_cache

_SPECIES = (
    r"species|spec|spp?|taxon|taxa|morphospecies|otus?|asvs?|alleles?|haplotypes?|clonotypes?|"
    r"words?|lemma|(scientific|latin|common) ?name|binomial|feature"
)
_SITE = (
    r"(site|plot|sample|station|quadrat|transect|population|location|trap|habitat|stand)s?|"
    r"pop|locality|community"
)
_HOW_MANY = r"(number|num|no|nr|n|count|total)( of)?"
_SUFFIX = r"( ?(name|id|code|number|no))?"
_ROLES = {
    "richness": rf"({_HOW_MANY}|of) ?({_SPECIES}|types)|freq\w* of freq\w*|(species )?richness",
    "count": r"(\w+ ?)?(?<!ac)(counts?|abundances?|freq|frequenc(y|ies))|tally|quantity|qty|n|"
    rf"number( seen| caught| observed)?|(({_HOW_MANY}|of) ?)?"
    r"(individuals|specimens|reads|tokens|copies|occurrences|observations|stems)",
    "species": rf"({_SPECIES}){_SUFFIX}",
    "name": r"(label|name|type|kind|title|item|observation)s?|category|var1",
    "value": "values?",
    "site": rf"({_SITE}){_SUFFIX}",
    "stratum": rf"(locus|loci|gene|marker|cutoff){_SUFFIX}",
    # A detail is never dropped from a table of counts for its name. It raises a question.
    "detail": rf"(\w+ )?id{_SUFFIX}|index|row|rank|record|tag|year|month|day|date|time|lat|long?|"
    r"latitude|longitude|elevation|altitude|depth|area|ph|temp|temperature|dbh|height|weight|"
    r"mass|length|size|age|sex|percent|percentage|mean|average|notes?|comments?|observer",
}
TOTAL = re.compile(
    r"(?i)(?=.*tota)(.*[\W_])?(grand|sub)?tota(ls?|al|le|ux)([\W_].*)?|"
    r"sum(me)?|all|gesamt|mean|average|richness"
)
"""Names that raise a question. Arithmetic answers it."""
BINOMIAL = re.compile(r"[A-Z][a-z]*\.?[ ._][a-z]{2,}(?![^\W_]).*")
NUMBERED_SPECIES = re.compile(rf"(?i)({_SPECIES})(\d+|[\W_]+\w+)")
NUMBERED_SITE = re.compile(rf"(?i)({_SITE})(\d+|[\W_]+\w+)|\w+[\W_]({_SITE})")


def plain(name: str) -> str:
    """A name in lower case, without punctuation or a unit in brackets."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=\w\w)\s*[(\[].*", "", name).casefold()))


@lru_cache(maxsize=1024)
def role(name: str) -> str | None:
    words = plain(name)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, words)), None)


def names_abundances(r: str, a: str) -> bool:
    """Whether two column names read like r and a_r, j and n_j, or k and f(k)."""
    subscripted = len(plain(r)) == 1 and re.fullmatch(rf"[afmnsv] ?{plain(r)}", plain(a))
    return bool(subscripted) or (role(a) == "richness" and role(r) not in ("site", "detail"))
