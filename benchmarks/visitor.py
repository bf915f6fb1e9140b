"""A visitor without a browser: it sends the dashboard what Streamlit's own page sends."""

import asyncio
import json
import time
import uuid
from contextlib import asynccontextmanager

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

PATIENCE = 60
CACHED_RUNS = 2
"""A browser keeps a large message for this many runs, and the server then sends its hash only."""
XSRF_COOKIE = "_streamlit_xsrf"


@asynccontextmanager
async def arriving(address, files=()):
    """A new visitor, who has fetched `files` and opened the WebSocket."""
    with requests.Session() as http:
        await asyncio.to_thread(_fetch, http, address, ["/", "/_stcore/health", *files])
        connection = connect(
            f"{address.replace('http', 'ws', 1)}/_stcore/stream",
            origin=address,
            subprotocols=["streamlit"],
            additional_headers={"Cookie": "; ".join(map("=".join, http.cookies.items()))},
            max_size=None,
            proxy=None,
        )
        async with connection as socket, asyncio.TaskGroup() as tasks:
            visitor = Visitor(address, http, socket)
            listening = tasks.create_task(visitor.listen())
            try:
                yield visitor
            finally:
                listening.cancel()
                visitor.stop_polling()


def _fetch(http, address, paths):
    for path in paths:
        with http.get(address + path, stream=True, timeout=PATIENCE) as answer:
            answer.raise_for_status()
            answer.raw.read()  # not unpacked: that is the browser's cost


class Visitor:
    """Each action returns once the page's script has run to its end."""

    def __init__(self, address, http, socket):
        self.errors = []
        self.on_message = lambda frame: None
        self.query = ""
        self._address, self._http, self._socket = address, http, socket
        self._session, self._page, self._pages = "", "", {}
        self._elements, self._states, self._fragments = {}, {}, {}
        self._cache, self._runs, self._content = {}, 0, None
        self._polls = {}
        self._finished, self._upload_addresses = asyncio.Event(), asyncio.Queue()

    async def open(self, page="", query=""):
        """Follow a link to a page, or its entry in the navigation."""
        self.query, self._states = query, {}
        self._page = self._pages.get(page, "")
        await self._run(page_name="" if self._page else page)

    async def change(self, widget, value):
        await self._report(_state(widget, value))

    async def press(self, button):
        pressed = WidgetState(id=button.id, trigger_value=True)
        await self._run(pressed=[pressed], fragment_id=self._fragments[button.id])

    async def release(self, **changes):
        """What the live plot reports at the end of a drag, or after a click."""
        component, data = self.live_plot()
        report = {"values": data["values"] | changes, "stamp": str(time.time())}
        report["holds"] = data["digest"]
        await self._report(WidgetState(id=component.id, json_value=json.dumps({"report": report})))

    async def upload(self, uploader, name, content):
        request = BackMsg()
        request.file_urls_request.request_id = str(uuid.uuid4())
        request.file_urls_request.session_id = self._session
        request.file_urls_request.file_names.append(name)
        await self._socket.send(request.SerializeToString())
        urls = await asyncio.wait_for(self._upload_addresses.get(), PATIENCE)
        answer = await asyncio.to_thread(
            self._http.put,
            self._address + urls.upload_url,
            files={"file": (name, content)},
            headers={"X-Xsrftoken": self._http.cookies[XSRF_COOKIE]},
            timeout=PATIENCE,
        )
        answer.raise_for_status()
        state = WidgetState(id=uploader.id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self._report(state)

    def elements(self, kind):
        """The elements on the page of one kind, such as "selectbox"."""
        return [element for found, element in self._elements.values() if found == kind]

    def widget(self, kind, label):
        found = [widget for widget in self.elements(kind) if widget.label.startswith(label)]
        if not found:
            raise LookupError(f"The page has no {kind} {label!r}. Its errors: {self.errors}")
        return found[0]

    def live_plot(self):
        """The live component, and the data that Python gave it."""
        for component in self.elements("bidi_component"):
            if "values" in (data := json.loads(component.json or "{}")):
                self._content = data["content"] or self._content
                return component, data
        raise LookupError(f"The page has no live plot. Its errors: {self.errors}")

    def live_content(self):
        """The scene, which is sent only until a report says that it is here."""
        self.live_plot()
        return self._content

    async def _report(self, state):
        self._states[state.id] = state
        await self._run(fragment_id=self._fragments[state.id])

    async def _run(self, **details):
        self._finished.clear()
        await self._ask_for_run(**details)
        await asyncio.wait_for(self._finished.wait(), PATIENCE)

    async def _ask_for_run(self, pressed=(), **details):
        shown = {getattr(element, "id", None) for _, element in self._elements.values()}
        states = [state for key, state in self._states.items() if key in shown]
        request = BackMsg(
            rerun_script={
                "query_string": self.query,
                "page_script_hash": self._page,
                "widget_states": {"widgets": [*states, *pressed]},
                "cached_message_hashes": list(self._cache),
                "context_info": {"url": self._address, "locale": "en-GB", "color_scheme": "light"},
                **details,
            }
        )
        await self._socket.send(request.SerializeToString())

    async def listen(self):
        async for frame in self._socket:
            self.on_message(frame)
            message = ForwardMsg.FromString(frame)
            place = tuple(message.metadata.delta_path)
            if message.ref_hash:
                message = self._cache[message.ref_hash][0]
            if message.metadata.cacheable:
                self._cache[message.hash] = (message, self._runs)
            self._receive(message, place)

    def _receive(self, message, place):
        match message.WhichOneof("type"):
            case "new_session":
                self._session = message.new_session.initialize.session_id
                if not message.metadata.run.fragment_ids:
                    self._elements = {}
                    self.stop_polling()
            case "navigation":
                self._page = message.navigation.page_script_hash
                for page in message.navigation.app_pages:
                    self._pages[page.url_pathname] = page.page_script_hash
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "page_not_found":
                self.errors.append(f"no page {message.page_not_found.page_name}")
            case "delta" if message.delta.HasField("new_element"):
                self._show(message.delta, place)
            case "file_urls_response":
                self._upload_addresses.put_nowait(message.file_urls_response.file_urls[0])
            case "auto_rerun" if message.auto_rerun.fragment_id not in self._polls:
                timer = message.auto_rerun
                self._polls[timer.fragment_id] = asyncio.create_task(self._poll(timer))
            case "script_finished":
                self._finish(message.script_finished)

    def _show(self, delta, place):
        kind = delta.new_element.WhichOneof("type")
        element = getattr(delta.new_element, kind)
        self._elements[place] = (kind, element)
        self._fragments[getattr(element, "id", None)] = delta.fragment_id
        if kind == "exception":
            self.errors.append(f"{element.type}: {element.message}")
        elif kind == "alert" and element.format == Alert.ERROR:
            self.errors.append(element.body)
        elif kind in _SET_BY_SERVER and element.set_value:
            self._states[element.id] = _state(element, getattr(element, _SET_BY_SERVER[kind]))

    def _finish(self, status):
        if status == ForwardMsg.FINISHED_WITH_COMPILE_ERROR:
            self.errors.append("the page does not compile")
        if status != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            self._runs += 1
            oldest = self._runs - CACHED_RUNS
            self._cache = {key: kept for key, kept in self._cache.items() if kept[1] >= oldest}
            self._finished.set()

    async def _poll(self, timer):
        while True:
            await asyncio.sleep(timer.interval)
            await self._ask_for_run(fragment_id=timer.fragment_id, is_auto_rerun=True)

    def stop_polling(self):
        while self._polls:
            self._polls.popitem()[1].cancel()


_SET_BY_SERVER = {
    "button_group": "raw_values",
    "checkbox": "value",
    "multiselect": "raw_values",
    "radio": "raw_value",
    "selectbox": "raw_value",
    "text_input": "value",
}


def _state(widget, value):
    match value:
        case bool():
            return WidgetState(id=widget.id, bool_value=value)
        case str():
            return WidgetState(id=widget.id, string_value=value)
        case int() | float() if widget.data_type == widget.INT:
            return WidgetState(id=widget.id, int_value=int(value))
        case int() | float():
            return WidgetState(id=widget.id, double_value=value)
        case _:
            return WidgetState(id=widget.id, string_array_value={"data": list(value)})
