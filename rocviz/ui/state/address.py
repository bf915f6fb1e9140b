"""The page's address, which holds its whole view, and what is carried from page to page."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

Query = dict[str, str]


@dataclass
class Address:
    """What the browser's address should hold. Settings read and change it.

    Attributes
    ----------
    carried : dict
        Each setting's last text, on whichever page it was used.
    whole : bool
        Whether what the query leaves out is at its default, as in a link or after Back.
        Streamlit's own links between pages drop the query, and `carried` then fills it in.
    unchecked : set of str
        Parameters that came from outside, and that no setting has read yet.
    opening : bool
        Until the first view is drawn, the browser's address is left alone: `tab.js` may not be
        there yet to keep half-made views out of the history.
    """

    query: Query = field(default_factory=dict)
    carried: dict[str, str] = field(default_factory=dict)
    page: str | None = None
    whole: bool = True
    unchecked: set[str] = field(default_factory=set)
    opening: bool = False
    _held: list[Query] = field(default_factory=list)

    def open(self, query: Query, *, whole: bool) -> None:
        self.query, self.whole, self.unchecked = dict(query), whole, set(query)
        self._held = [dict(query)]
        self._show()

    def text(self, name: str, key: str) -> str | None:
        return self.query.get(name, None if self.whole else self.carried.get(key))

    def put(self, name: str, key: str, text: str | None) -> None:
        for texts, place in ((self.query, name), (self.carried, key)):
            if text is None:
                texts.pop(place, None)
            else:
                texts[place] = text
        self.unchecked.discard(name)
        self._show()

    def follow_browser(self) -> None:
        """A browser that is still behind sends an earlier address, which must undo nothing."""
        if (sent := st.query_params.to_dict()) not in self._held:
            self.open(sent, whole=True)

    def finish(self) -> str | None:
        """Call when a run has reached its end. After the first, this is the query for `tab.js`."""
        self.whole = False  # a setting that this view did not read was no part of it
        if not self.opening:
            return None
        self.opening = False
        self._held.append(dict(self.query))
        return urlencode(self.query)

    def _show(self) -> None:
        if not self.opening and st.query_params.to_dict() != self.query:
            self._held = [*self._held[-50:], dict(self.query)]
            st.query_params.from_dict(self.query)


def current_address() -> Address:
    address: Address = st.session_state.setdefault("address", Address())
    address.follow_browser()
    return address


def enter(page: str, *, returning: bool) -> None:
    """Begin a run of `page`. `returning` is for Back and Forward, and after a lost connection."""
    address = current_address()
    if returning or page != address.page:
        address.opening = address.page is None
        address.open(st.query_params.to_dict(), whole=returning or address.page is None)
    address.page = page


def start_afresh() -> None:
    """Empty the address as a change of page does, for a page that turns to other settings."""
    current_address().open({}, whole=False)
