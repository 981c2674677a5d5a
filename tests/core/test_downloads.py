import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler

from helpers import serving

from graphkb.core.downloads import patient_session


def test_a_refused_request_waits_its_whole_time_whatever_other_threads_do(notes):
    refused, waited = {}, {}

    class Server(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path in refused:
                waited[self.path] = time.monotonic() - refused[self.path]
                self.send_response(200)
            else:
                time.sleep(0.5 if self.path == "/late" else 0.1)
                refused[self.path] = time.monotonic()
                self.send_response(429)
                self.send_header("Retry-After", "1")
            self.end_headers()

    with serving(Server) as address, patient_session(notes) as session, ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(session.get, [f"{address}/early", f"{address}/late"]))
    assert [answer.status_code for answer in answers] == [200, 200]
    assert min(waited["/early"], waited["/late"]) >= 1
