"""The routes: JSON in, a call in a thread, and JSON or a refusal out."""

import asyncio
import json
import mimetypes
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..authoring.drafts.draft import ConflictError, Draft
from ..authoring.load.mistakes import InvalidCampaignError
from ..authoring.load.spans import dotted
from ..report.bundle import vega_script
from ..runtime.errors import ArmylistError, CampaignError
from . import bodies
from .bodies import PROBLEMS_SHOWN
from .campaigns import Campaigns
from .draft_calls import DraftCalls
from .guard import Guard
from .importing import ImportCalls
from .work import NO_LIMIT, StaleError, Task, Work

Body = TypeVar("Body", bound=BaseModel)
STATIC = Path(__file__).with_name("static")
# Each question's module, which is imported only after NumPy, its body and its seconds.
QUESTIONS: dict[str, tuple[str, type[BaseModel], float]] = {
    "odds": ("answers", bodies.OddsRequest, 20),
    "charts": ("charting", bodies.ChartsRequest, 60),
    "trade": ("answers", bodies.OddsRequest, 60),
    "force": ("answers", bodies.ForceRequest, 20),
    "why": ("answers", bodies.WhyRequest, 20),
    "timeline": ("timeline", bodies.TimelineRequest, 60),
    "export": ("exports", bodies.ExportRequest, 60),
    "snippets": ("exports", bodies.Empty, 20),
    "outcomes": ("jobs", bodies.Empty, NO_LIMIT),
    "check": ("jobs", bodies.Empty, NO_LIMIT),
    "rules": ("jobs", bodies.Empty, NO_LIMIT),
    "add": ("jobs", bodies.AddRequest, NO_LIMIT),
    "tune": ("jobs", bodies.TuneRequest, NO_LIMIT),
    "report": ("jobs", bodies.ReportRequest, NO_LIMIT),
}


def make_app(draft: Draft | None, work: Work) -> ASGIApp:
    """With no draft, the first page is the start page."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    mimetypes.add_type("text/css", ".css")
    campaigns = Campaigns(draft, work)
    imports = ImportCalls(campaigns)

    def first_page(request: Request) -> Response:
        is_open = draft or request.query_params.get("campaign")
        return FileResponse(STATIC / ("index.html" if is_open else "start.html"))

    async def migrate(request: Request) -> Response:
        body, task = await _body(request, bodies.ResultRequest), Task(work, "migrate", NO_LIMIT)
        return await _while_wanted(request, task, lambda: _response(imports.migrate(body, task)))

    routes = [
        _call("GET", campaigns.start),
        _call("POST", campaigns.open, bodies.OpenRequest),
        _call("POST", campaigns.create, bodies.CreateRequest),
        _call("POST", imports.tables, bodies.TablesRequest),
        Route("/api/migrate", migrate, methods=["POST"]),
        _call("POST", imports.take, bodies.TakeRequest),
        Route("/api/{call}", _ToCampaign(campaigns)),
        Route("/", first_page),
        Route("/vega.js", lambda request: Response(vega_script(), media_type="text/javascript")),
        Mount("/", StaticFiles(directory=STATIC, html=True)),
    ]
    refused = (ArmylistError, ValidationError, StaleError, HTTPException, ClientDisconnect)
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard)],
        exception_handlers=dict.fromkeys(refused, _refusal),
    )


class _ToCampaign:
    """Hands a call to the routes of the campaign that it names."""

    def __init__(self, campaigns: Campaigns) -> None:
        self.campaigns, self.routes = campaigns, cache(_campaign_routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        key = Headers(scope=scope).get("armylist-campaign")
        calls = await run_in_threadpool(self.campaigns.named, key)

        async def sending(message: Message) -> None:
            # After a save the demo may be a copy, which is noted before the page hears of it.
            if scope["path"] == "/api/save" and message["type"] == "http.response.start":
                await run_in_threadpool(self.campaigns.remember, calls.draft)
            await send(message)

        await self.routes(calls)(scope, receive, sending)


def _campaign_routes(calls: DraftCalls) -> Router:
    routes = [
        *(_call("GET", call) for call in (calls.state, calls.pulse, calls.about)),
        _call("POST", calls.edit, bodies.EditRequest),
        _call("POST", calls.save, bodies.SaveRequest),
        _call("POST", calls.resolve, bodies.ResolveRequest),
        *(_call("POST", call) for call in (calls.undo, calls.redo, calls.discard, calls.diff)),
        *(_question(calls, name) for name in QUESTIONS),
    ]
    return Router(routes)


def _call(method: str, call: Callable[[Any], Any], model: type[BaseModel] = bodies.Empty) -> Route:
    async def endpoint(request: Request) -> Response:
        body = await _body(request, model)
        return await run_in_threadpool(lambda: _response(call(body)))

    return Route(f"/api/{call.__name__}", endpoint, methods=[method])


def _question(calls: DraftCalls, name: str) -> Route:
    module, model, seconds = QUESTIONS[name]

    def answer(task: Task, body: BaseModel) -> Response:
        task.wait_for(task.work.imported if module in ("timeline", "exports") else task.work.ready)
        ask = getattr(import_module(f".{module}", __package__), name)
        return _response(ask(calls.snapshot(task), body))

    async def endpoint(request: Request) -> Response:
        body = await _body(request, model)
        task = Task(calls.work, f"{name} {id(calls)}", seconds)  # it ends no other campaign's
        if module == "jobs":
            calls.jobs[name] = task
        return await _while_wanted(request, task, lambda: answer(task, body))

    return Route(f"/api/{name}", endpoint, methods=["POST"])


async def _while_wanted(request: Request, task: Task, answer: Callable[[], Response]) -> Response:
    """The body has been read, so the next message says that the page has dropped the request."""
    dropped = asyncio.ensure_future(request.receive())
    dropped.add_done_callback(lambda _: setattr(task, "over", True))
    try:
        return await run_in_threadpool(answer)
    finally:
        task.over = True
        dropped.cancel()


async def _body(request: Request, model: type[Body]) -> Body:
    content = bytearray()
    limit = bodies.MAX_UPLOAD_BODY if model is bodies.TablesRequest else bodies.MAX_BODY
    async for chunk in request.stream():
        content += chunk
        if len(content) > limit:
            raise HTTPException(413, f"A request may hold at most {limit:,} bytes.")
    return model.model_validate_json(content or b"{}")


def _response(value: Any, status: int = 200) -> Response:
    if isinstance(value, str):
        return HTMLResponse(value)
    if isinstance(value, bytes):
        return Response(value, media_type="application/octet-stream")
    text = json.dumps(value, separators=(",", ":"), default=_as_json)
    if "Infinity" in text:  # JSON has none, so the open end of a gate goes as "inf"
        text = json.dumps(json.loads(text, parse_constant=lambda word: str(float(word))))
    return Response(text, status, media_type="application/json")


def _as_json(value: Any) -> Any:
    return dict(value) if isinstance(value, BaseModel) else value.isoformat()


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, StaleError):
        return _response({"stale": True}, 409)
    status, message, problems = 409 if isinstance(error, ConflictError) else 422, str(error), []
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, ValidationError):
        first = error.errors()[0]
        message = f"{dotted(first['loc']) or 'The request'}: {first['msg']}."
    elif isinstance(error, CampaignError):
        message = error.problems[0].message
        mistakes = error.mistakes if isinstance(error, InvalidCampaignError) else {}
        for problem in error.problems[:PROBLEMS_SHOWN]:  # the page shows each at its field
            text = mistakes[problem].text if problem in mistakes else problem.message
            problems.append({"path": problem.path, "message": text[:1].upper() + text[1:]})
    return _response({"message": message, "problems": problems}, status)
