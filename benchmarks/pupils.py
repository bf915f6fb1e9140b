"""What a pupil does in the classroom benchmark, and what they notice on the way."""

import asyncio
import json
import random
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from benchmarks.visitor import arriving
from rocviz.data import catalog
from rocviz.data.entry import Bundled
from rocviz.ui.sidebar.opening import EXAMPLES
from tests.browser.tour import scores_csv

UPLOAD_ROWS = 200_000
ARRIVAL, SLIDER, DATA_SET, LESSON, UPLOAD, PAGE = KINDS = (
    "first page",
    "slider",
    "data set",
    "next lesson",
    "upload",
    "other page",
)
_DATA_SETS = [
    entry.title
    for entry in catalog.CATALOG.values()
    if entry.group == "uci" and isinstance(entry.source, Bundled)
]
_UPLOAD_MARK = re.compile(rb"pupil(\d+)")


@dataclass(frozen=True)
class Habits:
    """The range of seconds between actions, and that one pupil in `upload_every` brings a file."""

    pauses: tuple[float, float]
    upload_every: int = 5


@dataclass
class Notes:
    """What a group of visitors met with. `waits` holds seconds, by the kind of action."""

    waits: dict = field(default_factory=lambda: defaultdict(list))
    errors: list = field(default_factory=list)
    leaks: list = field(default_factory=list)

    @property
    def changes(self):
        return [wait for kind in KINDS if kind != ARRIVAL for wait in self.waits[kind]]


@cache
def own_file(number):
    """Scores whose model bears the pupil's number."""
    return scores_csv(UPLOAD_ROWS, f"pupil{number}", seed=number)


async def attend(address, files, number, habits, notes):
    """One pupil's whole visit. The same `number` does the same things."""
    try:
        start = time.perf_counter()
        async with arriving(address, files) as visitor:
            pupil = _Pupil(visitor, number, habits, notes)
            await visitor.open()
            notes.waits[ARRIVAL].append(time.perf_counter() - start)
            await pupil.work()
            notes.errors += visitor.errors
    except* Exception as failures:
        notes.errors += [f"pupil {number}: {failure!r}" for failure in failures.exceptions]


class _Pupil:
    def __init__(self, visitor, number, habits, notes):
        self.visitor, self.number, self.notes = visitor, number, notes
        self.pauses, self.uploads = habits.pauses, number % habits.upload_every == 0
        self.random = random.Random(number)
        self.prior, self.data_set = None, None
        self.uploads_seen = set()
        visitor.on_message = lambda frame: self.uploads_seen.update(
            map(int, _UPLOAD_MARK.findall(frame))
        )

    async def work(self):
        self.prior = next(iter(EXAMPLES.values())).prior
        self.check_explore()
        self.data_set = self.data_set_shown()
        for step in (self.drag, self.choose_data, self.drag, self.drag, self.choose_data):
            await step()
            self.check_explore()
        if self.uploads:
            await self.upload()
        await self.drag()

        await self.timed(PAGE, self.visitor.open, "learn")
        for _ in range(2):
            await self.turn_lesson()
            await self.drag_in_lesson()
        await self.timed(PAGE, self.visitor.open)
        self.check_explore()
        self.check("uploads", self.uploads_seen, {self.number} if self.uploads else set())

    async def timed(self, kind, action, *arguments, **options):
        await asyncio.sleep(self.random.uniform(*self.pauses))
        start = time.perf_counter()
        await action(*arguments, **options)
        self.notes.waits[kind].append(time.perf_counter() - start)

    async def drag(self):
        # The last digits are the pupil's number, so that no two have the same prior.
        self.prior = (100 * self.random.randrange(2, 90) + self.number) / 10_000
        await self.timed(SLIDER, self.visitor.release, prior=self.prior)

    async def choose_data(self):
        self.data_set = self.random.choice([name for name in _DATA_SETS if name != self.data_set])
        box = self.visitor.widget("selectbox", "Data set")
        await self.timed(DATA_SET, self.visitor.change, box, self.data_set)

    async def upload(self):
        origin = self.visitor.widget("button_group", "Data")
        await self.timed(PAGE, self.visitor.change, origin, ["Your own"])
        uploader, self.data_set = self.visitor.elements("file_uploader")[0], None
        name = f"pupil{self.number}.csv"
        await self.timed(UPLOAD, self.visitor.upload, uploader, name, own_file(self.number))

    async def turn_lesson(self):
        lesson = self.values()["lesson"] + 1
        await self.timed(LESSON, self.visitor.release, lesson=lesson)
        self.check("lesson", self.values()["lesson"], lesson)

    async def drag_in_lesson(self):
        controls = json.loads(self.visitor.live_content())["controls"]
        slider = next(control for control in controls if control["kind"] == "slider")
        name, stop = slider["name"], self.random.choice(slider["stops"])
        await self.timed(SLIDER, self.visitor.release, **{name: stop})
        self.check(name, self.values()[name], stop)

    def values(self):
        return self.visitor.live_plot()[1]["values"]

    def data_set_shown(self):
        """As the live view names it."""
        note = json.loads(self.visitor.live_content())["words"]["notes"][0]
        return note.removeprefix("Data: ").removesuffix(".")

    def check_explore(self):
        self.check("prior", self.values()["prior"], self.prior)
        if self.data_set:
            self.check("data set", self.data_set_shown(), self.data_set)

    def check(self, what, seen, own):
        if seen != own:
            self.notes.leaks.append(f"pupil {self.number} saw the {what} {seen}, not {own}")
