"""GET requests to an API server: bounded in time, paged, and patient with a busy server."""

import re
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import quote as escape
from urllib.parse import urlencode

import msgspec
import urllib3
from urllib3 import exceptions

from gpuready._kube.credentials import Credential, Credentials
from gpuready._kube.kubeconfig import Target
from gpuready._kube.threads import start
from gpuready._kube.transport import open_pool
from gpuready._model.errors import GpureadyError
from gpuready._model.kinds import Kind
from gpuready._model.text import quote

T = TypeVar("T")

PAGE_SIZE = 500
_MOST_ATTEMPTS = 10
_MOST_RESTARTS = 2


class RefusedError(GpureadyError):
    """The server answered, with an error."""

    def __init__(self, message: str, status: int, reason: str) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason


class ForbiddenError(GpureadyError):
    """The message names the permission."""


class _ListMetadata(msgspec.Struct):
    token: str = msgspec.field(default="", name="continue")


class _Page(msgspec.Struct):
    metadata: _ListMetadata
    items: list[msgspec.Raw] | None


class _Status(msgspec.Struct):
    message: str = ""


class Client:
    def __init__(self, target: Target, timeout: timedelta) -> None:
        self.name = target.name
        self.namespace = target.namespace
        self._target = target
        self._timeout = timeout.total_seconds()
        self._credentials = Credentials(target, self._timeout)
        self.server = _server_url(target)
        self._pools: dict[tuple[bytes, bytes], urllib3.PoolManager] = {}
        self._lock = threading.Lock()
        self._skew = timedelta(0)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.clear()

    def now(self) -> datetime:
        """By the server's clock: ages are measured against the cluster's own timestamps."""
        return (datetime.now(UTC) + self._skew).replace(microsecond=0)

    def list_all(
        self,
        kind: Kind,
        namespace: str,
        query: Mapping[str, str],
        decode: Callable[[msgspec.Raw], T],
    ) -> list[T]:
        """Every matching object; none if the cluster does not serve the kind."""
        scope = f"namespaces/{escape(namespace, safe='')}/" if namespace else ""
        where = f"in namespace {namespace}" if namespace else "cluster-wide"
        permission = f"list {kind.resource} {where}"
        for version in kind.versions:
            root = f"/apis/{kind.group}" if kind.group else "/api"
            try:
                return self._pages(
                    f"{root}/{version}/{scope}{kind.plural}", query, decode, permission
                )
            except RefusedError as error:
                if error.status != 404:
                    raise
                if not kind.group:
                    raise self._not_kubernetes() from None
            except (msgspec.DecodeError, UnicodeDecodeError):
                raise self._not_kubernetes() from None
        return []

    def pod_log(self, namespace: str, pod: str, query: Mapping[str, object]) -> str:
        path = f"/api/v1/namespaces/{escape(namespace, safe='')}/pods/{escape(pod, safe='')}/log"
        body = self._get(path, query, f"get pods/log in namespace {namespace}")
        return body.decode(errors="replace")

    def _pages(
        self,
        path: str,
        query: Mapping[str, str],
        decode: Callable[[msgspec.Raw], T],
        permission: str,
    ) -> list[T]:
        found: list[T] = []
        token, restarts = "", 0
        while True:
            # A list that keeps expiring is finally taken in one piece, which cannot expire.
            paging = {"limit": PAGE_SIZE, "continue": token} if restarts < _MOST_RESTARTS else {}
            try:
                body = self._get(path, {**query, **paging}, permission)
            except RefusedError as error:
                if error.status != 410 or not token:
                    raise
                found, token, restarts = [], "", restarts + 1
                continue
            page = msgspec.json.decode(body, type=_Page)
            found += map(decode, page.items or ())
            if not (token := page.metadata.token):
                return found

    def _get(self, path: str, query: Mapping[str, object], permission: str) -> bytes:
        given = {key: "true" if value is True else value for key, value in query.items() if value}
        url = f"{self.server}{path}?{urlencode(given)}"
        patience, renewed = self._timeout, False
        for _ in range(_MOST_ATTEMPTS):
            credential = self._credentials.current()
            response = self._send(url, credential)
            if response.status == 200:
                return response.data
            if response.status == 401 and not renewed:
                self._credentials.reject(credential)
                renewed = True
                continue
            delay = _retry_delay(response)
            if delay is None or delay > patience:
                break
            patience -= delay
            time.sleep(delay)
        raise self._refusal(response, permission)

    def _send(self, url: str, credential: Credential) -> urllib3.BaseHTTPResponse:
        pool, headers = self._pool(credential), self._headers(credential)

        def request() -> urllib3.BaseHTTPResponse:
            return pool.request("GET", url, headers=headers, redirect=False, timeout=self._timeout)

        def request_on_a_live_connection() -> urllib3.BaseHTTPResponse:
            try:
                return request()
            except exceptions.ProtocolError:
                # Load balancers drop idle connections without a word.
                return request()

        try:
            # Socket timeouts cover neither a DNS look-up nor an answer that trickles in.
            response = start(request_on_a_live_connection).result(self._timeout)
        except (exceptions.HTTPError, OSError) as error:
            raise self._connection_failure(error) from None
        try:
            stated = parsedate_to_datetime(response.headers.get("Date", "")).replace(tzinfo=UTC)
        except ValueError:
            return response
        # The header is whole seconds and older than the body, so a small gap is no skew.
        skew = stated - datetime.now(UTC)
        self._skew = skew if abs(skew) > timedelta(seconds=5) else timedelta(0)
        return response

    def _pool(self, credential: Credential) -> urllib3.PoolManager:
        identity = credential.certificate, credential.key
        with self._lock:
            if identity not in self._pools:
                try:
                    self._pools[identity] = open_pool(self._target.cluster, self.server, credential)
                except ValueError:
                    raise GpureadyError(
                        "The server or proxy address is not a valid URL; correct the kubeconfig."
                    ) from None
            return self._pools[identity]

    def _headers(self, credential: Credential) -> urllib3.HTTPHeaderDict:
        user = self._target.user
        headers = urllib3.HTTPHeaderDict({"Accept": "application/json", "User-Agent": "gpuready"})
        if not self._target.cluster.disable_compression:
            headers["Accept-Encoding"] = "gzip"
        # Like kubectl, never send a credential in the clear.
        if credential.authorization and self.server.startswith("https:"):
            headers["Authorization"] = credential.authorization
        wishes = {"User": [user.as_user], "Uid": [user.as_uid], "Group": list(user.as_groups)}
        for key, extra in user.as_user_extra.items():
            wishes[f"Extra-{escape(key, safe='')}"] = list(extra)
        for name, values in wishes.items():
            for value in filter(None, values):
                # Header values go out as Latin-1, and the server reads them as UTF-8.
                headers.add(f"Impersonate-{name}", value.encode().decode("latin-1"))
        return headers

    def _refusal(self, response: urllib3.BaseHTTPResponse, permission: str) -> GpureadyError:
        try:
            message = quote(msgspec.json.decode(response.data, type=_Status).message)
        except (msgspec.DecodeError, UnicodeDecodeError):
            message = ""
        if response.status == 401 or (response.status == 403 and "system:anonymous" in message):
            return GpureadyError(
                f"{self.server} did not accept the credentials of {self.name}; log in again, and "
                "check with `kubectl auth whoami`."
            )
        if response.status == 403:
            return ForbiddenError(f"missing permission: {permission}")
        reason = f"{response.status} {message or response.reason}"
        return RefusedError(
            f"{self.server} answered {reason} when asked to {permission}; try again shortly.",
            response.status,
            reason,
        )

    def _connection_failure(self, error: BaseException) -> GpureadyError:
        causes = [error]
        while inner := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(inner)
        root = causes[-1]
        detail = quote(getattr(root, "strerror", None) or str(root))
        detail = re.sub(r"^\[\w+(?:: \w+)?\] | \(_ssl\.c:\d+\)", "", detail).rstrip(".")
        if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
            return GpureadyError(
                f"The certificate of {self.server} is not trusted ({detail}); check the "
                "kubeconfig's certificate-authority and tls-server-name."
            )
        if isinstance(root, TimeoutError):
            return GpureadyError(
                f"{self.server} gave no answer in {self._timeout:g}s; check your network or VPN, "
                "or raise --request-timeout."
            )
        way = " through the proxy" if isinstance(error, exceptions.ProxyError) else ""
        return GpureadyError(
            f"Cannot reach {self.server}{way} ({detail}); check that the cluster is up and that "
            f"{self.name} is the right one."
        )

    def _not_kubernetes(self) -> GpureadyError:
        return GpureadyError(
            f"{self.server} does not answer like a Kubernetes API server; check the kubeconfig."
        )


def _server_url(target: Target) -> str:
    cluster = target.cluster
    scheme, separator, rest = cluster.server.strip().rstrip("/").rpartition("://")
    if not separator:
        secure = cluster.certificate_authority or cluster.certificate_authority_data
        scheme = "https" if secure or cluster.insecure_skip_tls_verify else "http"
    host, slash, path = rest.partition("/")
    # Anything before an "@" is a credential, and this URL appears in messages.
    return f"{scheme.lower()}://{host.rpartition('@')[2]}{slash}{path}"


def _retry_delay(response: urllib3.BaseHTTPResponse) -> int | None:
    asked = response.headers.get("Retry-After", "")
    if asked.isdecimal() and (response.status == 429 or response.status >= 500):
        return int(asked)
    return 1 if response.status == 429 else None
