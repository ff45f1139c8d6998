"""The routes under /api."""

import asyncio
import io
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from anyio import to_thread
from fastapi import APIRouter, File, Form, Query, Response, UploadFile
from pydantic import TypeAdapter
from pydantic_core import to_json

from recommender import Recommender, Rows, UnavailableError
from recommender.answers.films import Details, Found, Overview, Similar
from recommender.answers.genres import GenreView
from recommender.answers.imports import DetailNote, Import
from recommender.answers.lists import GroupRecommendation, Recommendation
from recommender.answers.predictions import Prediction
from recommender.answers.records import Rated, RecordRow
from recommender.answers.searching import Named
from recommender.answers.taste import Taste
from recommender.answers.why import Why
from recommender.rows import Changed
from recommender.services.adding import Added
from recommender.services.data import Status
from recommender.services.people import Forgotten, Renamed
from recommender.services.undoing import Undone
from recommender.spreadsheet import write_csv
from recommender.web.routes import RecommendRoute
from recommender.web.schemas import (
    Answer,
    Batch,
    Correction,
    Count,
    Movie,
    MovieId,
    Movies,
    Names,
    NewName,
    Person,
    Problem,
    Rating,
    RecommendQuery,
    Text,
    Undo,
    Undoable,
    User,
    UserAndMovie,
    WhyQuery,
)
from recommender.web.wording import Wording

HEALTH_SECONDS = 8.0  # the driver would wait two minutes for a Neo4j that froze in the middle of a query
AT_ONCE = 2  # answers: while one is in compiled code or waits for Neo4j, the other has the GIL
HEAD_START = 0.004  # seconds; most answers are done by then
_LIST = TypeAdapter(Answer[Recommendation])  # quicker than finding each value's type
PROBLEMS = {
    400: "The call or the file is wrong.",
    401: "The token is missing or wrong.",
    403: "The request came from another site.",
    404: "A user, movie, genre or person is unknown, or the name fits several.",
    409: "The data has to be loaded or trained first.",
    413: "The request is too large.",
    422: "A parameter is missing or has the wrong form.",
    503: "The store cannot be reached.",
}


def router_for(recommender: Recommender, wording: Wording) -> APIRouter:
    problems: dict[int | str, dict[str, Any]] = {
        code: {"model": Problem, "description": text} for code, text in PROBLEMS.items()
    }
    problems[400]["content"] = {"text/plain": {}}  # uvicorn itself refuses an address of over 64 kB
    api = APIRouter(responses=problems)
    answer = partial(_answer, asyncio.Semaphore(AT_ONCE), wording)

    async def recommend(query: Annotated[RecommendQuery, Query()]) -> Response:  # type: ignore[valid-type]
        """Unseen films, each with its stars and reasons."""
        options: dict[str, Any] = query.model_dump(exclude_unset=True)  # type: ignore[attr-defined]
        return await answer(recommender.recommend, options.pop("user", None), **options)

    rows = Answer[GroupRecommendation | Recommendation]
    api.add_api_route("/recommend", recommend, response_model=rows, route_class_override=RecommendRoute)

    @api.get("/why", response_model=Answer[Why])
    async def why(query: Annotated[WhyQuery, Query()]) -> Response:  # type: ignore[valid-type]
        """A film's rank in a user's list, and what raises and lowers it."""
        return await answer(recommender.why, **dict(query))

    @api.get("/film", response_model=Answer[Details])
    async def film(movie: Movie | None = None, movie_id: MovieId | None = None) -> Response:
        """One film, with all that is known of it."""
        return await answer(recommender.film, movie, movie_id=movie_id)

    @api.get("/predict", response_model=Answer[Prediction])
    async def predict(user: User, movie: Movie | None = None, movie_id: MovieId | None = None) -> Response:
        """Stars, an 80% range, and the probability of a like."""
        return await answer(recommender.predict, user, movie, movie_id=movie_id)

    @api.get("/similar", response_model=Answer[Similar])
    async def similar(
        movie: Movie | None = None,
        movie_id: MovieId | None = None,
        n: Count = 10,
        where: Annotated[Names | None, Query()] = None,
    ) -> Response:
        """The films most like one."""
        return await answer(recommender.similar, movie, movie_id=movie_id, n=n, where=where)

    @api.get("/search", response_model=Answer[Found | Named])
    async def search(
        q: Text, n: Count = 10, kind: Literal["film", "person", "tag", "country"] = "film"
    ) -> Response:
        """Films by title, person or tag; or with `kind`, the people, tags or countries themselves."""
        return await answer(recommender.search, q, n=n, kind=kind)

    @api.get("/genres", response_model=Answer[GenreView])
    async def genres(
        movie: Movie | None = None,
        movie_id: MovieId | None = None,
        unlabeled: bool = False,
        surprising: bool = False,
        model: Literal["ridge", "bernoulli"] = "ridge",
        n: Count = 100,
    ) -> Response:
        """Listed genres beside those that the audience sees."""
        return await answer(
            recommender.genres,
            movie,
            movie_id=movie_id,
            unlabeled=unlabeled,
            surprising=surprising,
            model=model,
            n=n,
        )

    @api.get("/taste", response_model=Answer[Taste])
    async def taste(user: User, n: Count = 5) -> Response:
        """Favourite directors, actors and genres, and the place on each trait."""
        return await answer(recommender.taste, user, n=n)

    @api.get("/starters", response_model=Answer[Found])
    async def starters(
        user: User | None = None,
        n: Count = 12,
        skip: Annotated[Movies | None, Query(description="Films that the user does not know.")] = None,
        genre: Annotated[Names | None, Query()] = None,
    ) -> Response:
        """Well-known films for a newcomer to rate. They follow what the user knows and does not."""
        return await answer(recommender.starters, user, n=n, skip=skip, genre=genre)

    @api.get("/overview", response_model=Answer[Overview])
    async def overview() -> Response:
        """What there is to filter by, the people to watch with, and the models that are trained."""
        return await answer(recommender.overview)

    @api.get("/health", response_model=Answer[Status])
    async def health() -> Response:
        """The store, its data, and whether that is trained."""
        try:
            return await asyncio.wait_for(answer(recommender.status), HEALTH_SECONDS)
        except TimeoutError:
            raise UnavailableError(f"The store did not answer in {HEALTH_SECONDS:g} seconds.") from None

    @api.get("/record", response_model=Answer[RecordRow])
    async def record(user: User, q: Text | None = None) -> Response:
        """Each row of a user's record, or those that fit `q`, with its film and any doubt about that."""
        return await answer(recommender.record, user, q or "")

    @api.get("/export", response_model=Answer[Rated], responses={200: {"content": {"text/csv": {}}}})
    async def export(user: User, format: Literal["json", "csv"] = "json") -> Response:
        """A user's whole record, oldest first. Either form imports again."""
        if format == "json":
            return await answer(recommender.export, user)
        write_csv(await to_thread.run_sync(recommender.export, user), text := io.StringIO())
        return Response(text.getvalue().encode("utf-8-sig"), media_type="text/csv")  # Excel needs the mark

    @api.post("/add", response_model=Answer[Added])
    async def add(batch: Batch) -> Response:
        """Add views, ratings, films and credits: all or nothing, and harmless to repeat."""
        rows = [*batch.movies, *map(vars, batch.credits), *map(vars, batch.events)]
        return await answer(recommender.add, rows, scale=batch.scale)

    @api.post("/add/file", response_model=Answer[Added])
    async def add_file(
        file: UploadFile,
        scale: Annotated[float | None, Form(gt=0)] = None,
        columns: Annotated[Text | None, Form()] = None,
        encoding: Annotated[Text | None, Form()] = None,
    ) -> Response:
        """The same from a table, or a zip of tables."""
        upload = await _uploaded(file, "events.csv")
        return await answer(recommender.add, upload, scale=scale, columns=columns, encoding=encoding)

    @api.post("/rate", response_model=Undoable[Rated])
    async def rate(rating: Rating) -> Response:
        """Rate a film. A new name makes a new person."""
        return await answer(recommender.rate, **dict(rating))

    @api.post("/seen", response_model=Undoable[Rated])
    async def seen(film: UserAndMovie) -> Response:
        """Mark a film as seen, without rating it."""
        return await answer(recommender.seen, **dict(film))

    @api.post("/unrate", response_model=Undoable[Rated])
    async def unrate(film: UserAndMovie) -> Response:
        """Remove a film from a user's record."""
        return await answer(recommender.unrate, **dict(film))

    @api.post("/match", response_model=Undoable[Rated])
    async def match(correction: Correction) -> Response:
        """Say which film an imported row means."""
        return await answer(recommender.match, **dict(correction))

    @api.post("/undo", response_model=Answer[Undone])
    async def undo(change: Undo) -> Response:
        """Put back exactly what a change replaced. A film that has changed again since is left alone."""
        return await answer(recommender.undo, change.undo)

    @api.post("/rename", response_model=Answer[Renamed])
    async def rename(person: NewName) -> Response:
        """Give a person another name. They keep their ratings."""
        return await answer(recommender.rename, person.user, person.name)

    @api.post("/forget", response_model=Answer[Forgotten])
    async def forget(person: Person) -> Response:
        """Delete a user, with all their ratings and views."""
        return await answer(recommender.forget, person.user)

    @api.post("/import", response_model=Undoable[Import])
    async def import_ratings(
        file: Annotated[
            list[UploadFile], File(description="Repeat it for more. A name may have its folder.")
        ],
        user: Annotated[User, Form()],
        scale: Annotated[float | None, Form(gt=0)] = None,
        columns: Annotated[Text | None, Form()] = None,
        encoding: Annotated[Text | None, Form()] = None,
        seen: Annotated[bool, Form()] = False,
    ) -> Response:
        """Add a Letterboxd, IMDb, MovieLens or Trakt export, or a typed table, to a person's films."""
        uploads = [await _uploaded(each, "ratings.csv") for each in file]
        options = {"scale": scale, "columns": columns, "encoding": encoding, "seen": seen}
        return await answer(recommender.import_ratings, uploads, user, **options)

    return api


async def _uploaded(file: UploadFile, name: str) -> object:
    from loader.tables import files

    content = await file.read()
    return files.File(file.filename or name, lambda: content)


async def _answer(
    turns: asyncio.Semaphore,
    wording: Wording,
    verb: Callable[..., Rows[Any]],
    *arguments: Any,
    **options: Any,
) -> Response:
    """Call a verb on a thread, so that a long answer holds up no other.

    Threads that compute at once fight over the GIL, so a few have a head start on the next.
    """

    def body() -> bytes:
        rows = verb(*arguments, **options)
        notes = [wording.worded(note) for note in rows.notes if not isinstance(note, DetailNote)]
        # The rows are already typed, so checking them against the schema again would only cost time.
        if rows.kind is Recommendation:
            return _LIST.dump_json(Answer(rows, notes))
        undo = {"undo": rows.undo} if isinstance(rows, Changed) else {}
        return to_json({"rows": rows, "notes": notes, **undo}, inf_nan_mode="null")

    async with turns:
        work = asyncio.ensure_future(to_thread.run_sync(body, abandon_on_cancel=True))
        await asyncio.wait([work], timeout=HEAD_START)
    return Response(await work, media_type="application/json")
