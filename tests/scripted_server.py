"""A server on loopback that speaks OpenAI's protocol from a script."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()


@contextmanager
def scripted(*replies):
    """Each reply is text, a whole message, an HTTP status or SILENCE; the last one repeats."""
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append({"key": self.headers["Authorization"], "headers": str(self.headers), **body})
            reply = replies[min(len(server.requests), len(replies)) - 1]
            if reply is SILENCE:
                over.wait(30)
                return
            message = {"role": "assistant"} | (reply if isinstance(reply, dict) else {"content": reply})
            answer = {"id": "1", "object": "chat.completion", "created": 1, "model": "m"}
            answer["choices"] = [
                {"index": 0, "finish_reason": message.pop("finish_reason", "stop"), "message": message}
            ]
            failed = isinstance(reply, int)
            content = json.dumps({"error": {"message": self.headers["Authorization"]}} if failed else answer).encode()
            self.send_response(reply if failed else 200)
            self.send_header("Location", server.redirect)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        server.redirect = server.url
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            over.set()
            server.shutdown()
