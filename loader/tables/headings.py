"""The one vocabulary of headings, for every table that is read."""

import re
from collections.abc import Sequence

_RATING = "(star)?ratings?|score|stars|vote|grade"
_OWN_RATING = f"(my|mine|your|user|own|personal)({_RATING})|yourated"
_BEGUN = "(start(ed)?|play|view|session|occurred)"
_FILM = "(movie|film|item)"

# For each column, patterns for the headings that mean it, best first. They see a heading as `plain` gives it.
HEADINGS = {
    "user": [
        "userid|uid",
        "user|username",
        "(customer|member|viewer|reviewer)id",
        "customer|member|viewer|reviewer|rater|who",
    ],
    "movie_id": [f"{_FILM}id", "iid|mid"],
    "title": ["(movie|film)(titles?|names?)", "titles?", "primarytitle"],
    "original_title": ["originaltitle"],
    "year": ["released?year|yearreleased|yearofrelease|(movie|film)year", "year", "released|releasedate"],
    "imdb_id": [f"{_FILM}?imdbid", "t?const", "imdb(url|link)"],
    "tmdb_id": [f"{_FILM}?tmdbid"],
    # What these three hold depends on the columns beside them.
    "movie": ["movies?|films?", "item"],
    "name": ["name", "person|personname"],
    "id": ["id"],
    "rating": [_OWN_RATING, _RATING],
    "liked": ["liked?|likes|likedislike|thumbs"],
    "seen": ["seen|watched|seenit|viewed", "(watch)?status"],
    "unseen": ["unseen|unwatched|towatch|wanttowatch|wanttosee|(on)?watchlist"],
    "rated_at": ["rated(at|on)|daterated|ratingdate"],
    "watched": ["(watched|seen|viewed|played)(at|on|date)|date(watched|seen|viewed)|watchdate"],
    "timestamp": ["timestamp", "ts|unixtime|event(time|timestamp|date)"],
    "date": [
        "datetime",
        "date",
        "when",
        "dateadded|created(at)?",
        f"{_BEGUN}(time|at|date|timestamp)",
        "time",
    ],
    "views": ["views|plays|(view|play|watch)count|times(watched|viewed|played)", "count"],
    "genres": ["genres", "genre"],
    "role": ["job", "category", "kind", "role", "credit", "type"],
    "person_id": ["personid", "actorid", "directorid", "nconst"],
    "billing": ["billing", "order", "ordering", "ranking", "rank", "position"],
    "actor": ["actor", "actorname"],
    "cast": ["cast", "actors", "starring"],
    "director": ["directors?", "directorname", "directedby"],
    # These belong to one service's export each.
    "kind": ["titletype"],
    "uri": ["letterboxduri"],
    "chosen": ["chosen"],
}
_PATTERNS = [(column, re.compile(pattern)) for column, patterns in HEADINGS.items() for pattern in patterns]
# Words that show a rating to be somebody else's, or no rating at all.
_PUBLIC = (
    "imdb|tmdb|letterboxd|average|avg|mean|critic|rotten|rt|tomato|meta|public|audience|mpaa|content|age"
)
_TELLING_BRACKET = re.compile(
    rf"(.*)[(\[]((?:{_PUBLIC}|release|watched|seen|rated|original|my|mine|min)\w*)[^\d]*"
)
_SCALE = re.compile(r"(out\s*of|of|[01]\s*(-|–|to))?[\s_]*\d+(\s*stars)?\W*$")


def plain(heading: str) -> str:
    """A heading without its case, spaces, punctuation, remarks and scale.

    >>> [plain(heading) for heading in ("User ID", "Stars (1-5)", "My rating out of 10", "Rating (IMDb)")]
    ['userid', 'stars', 'myrating', 'imdbrating']
    """
    heading = re.sub(r":(token|float)$", "", heading.casefold().strip()[:200])  # as RecBole types them
    if telling := _TELLING_BRACKET.fullmatch(heading):
        heading = telling[2] + telling[1]
    if re.search(_RATING, heading):
        heading = _SCALE.sub("", heading)
    return re.sub(r"[(\[].*|[\W_]", "", heading)


def meanings(header: Sequence[str]) -> dict[str, list[int]]:
    """For each column that a header has, the positions of its best headings. Several are a tie.

    >>> meanings(["Title", "Rating", "My Score", "Notes"])
    {'title': [0], 'rating': [2]}
    """
    words = list(map(plain, header))
    found: dict[str, list[int]] = {}
    for column, pattern in _PATTERNS:
        if column not in found and (fits := [at for at, word in enumerate(words) if pattern.fullmatch(word)]):
            found[column] = fits
    return found


def scale_in(heading: str) -> float | None:
    """The top of the scale that a rating's heading names.

    >>> [scale_in(heading) for heading in ("Rating (1-10)", "Score %", "Rating10", "Rating 2024", "V4")]
    [10.0, 100.0, 10.0, None, None]
    """
    heading = heading.casefold()
    if "%" in heading or "percent" in heading:
        return 100.0
    if not re.search(rf"{_RATING}|/|out of|\d\s*[-–]", heading):
        return None
    tops = [top for number in re.findall(r"\d+(?:\.\d+)?", heading) if 3 <= (top := float(number)) <= 100]
    return max(tops, default=None)


def ends_in_rating(heading: str) -> bool:
    """As "Ann's score" does."""
    return bool(re.search("(rating|score|stars)$", plain(heading)))


def is_own_rating(heading: str) -> bool:
    return bool(re.fullmatch(_OWN_RATING, plain(heading)))


def is_public(heading: str) -> bool:
    return bool(re.match(_PUBLIC, plain(heading)))
