"""uvicorn's HTTP connection, with a bound on a request's head and errors in our form."""

import re

from starlette.exceptions import HTTPException
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from yakusu.server.limits import error_response

_MAX_HEAD_BYTES = 128 << 10  # the parser itself refuses a URL of over 64 KiB
# Java's HTTP client offers HTTP/2 with this header, and the parser then drops the request's body.
_UPGRADE = re.compile(rb"\r\nupgrade: *h2c\b", re.IGNORECASE)
_MALFORMED = (
    "the request is not valid HTTP, or its URL or headers are too long; "
    "percent-encode a query string, and send long text in the body"
)


class Connection(HttpToolsProtocol):
    _head_bytes: int | None = None  # so far, while a head is arriving
    _in_body = False

    def data_received(self, data: bytes | memoryview) -> None:
        # The piece in which a head begins is not counted, as it may end an earlier request.
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        if not self._in_body:
            head, blank, rest = bytes(data).partition(b"\r\n\r\n")
            data = _UPGRADE.sub(b"", head) + blank + rest
        super().data_received(data)
        if (self._head_bytes or 0) > _MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("")

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes, self._in_body = None, True
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_body = False
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        response = error_response(HTTPException(400, _MALFORMED, {"Connection": "close"}))
        headers = b"".join(b"%s: %s\r\n" % header for header in response.raw_headers)
        self.transport.write(STATUS_LINE[400] + headers + b"\r\n" + response.body)
        self.transport.close()
