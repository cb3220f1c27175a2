"""An OpenID Connect provider on loopback, which vouches for whatever address is typed into it.

oidc-provider-mock would do this, but its last release for Python 3.11 fails with Authlib 1.10.
"""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

FORM = '<form method="post"><input name="email" placeholder="E-mail"><button>Authorize</button></form>'


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        path, issuer = urlsplit(self.path).path, self.server.issuer
        if path == "/authorize":
            self.reply(FORM, "text/html")
        elif path == "/keys":
            self.reply(json.dumps({"keys": [self.server.key.as_dict(private=False)]}))
        else:
            paths = {
                "issuer": "",
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
            }
            self.reply(json.dumps({name: issuer + path for name, path in paths.items()}))

    def do_POST(self):
        url, server = urlsplit(self.path), self.server
        query, form = (
            dict(parse_qsl(url.query)),
            dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())),
        )
        if url.path == "/authorize":
            code, email = secrets.token_hex(8), form["email"]
            server.granted[code] = {"sub": email, "email": email, "aud": query["client_id"], "nonce": query["nonce"]}
            self.send_response(303)
            self.send_header(
                "Location", f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
            )
            self.end_headers()
        else:
            now = int(time.time())
            claims = server.granted.pop(form["code"]) | {"iss": server.issuer, "iat": now, "exp": now + 600}
            token = jwt.encode({"alg": "RS256", "kid": server.key.kid}, claims, server.key)
            self.reply(json.dumps({"access_token": secrets.token_hex(8), "token_type": "Bearer", "id_token": token}))

    def reply(self, body, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())


@contextmanager
def openid_provider():
    """Yields the address of the provider's metadata."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer, server.granted = f"http://127.0.0.1:{server.server_port}", {}
        server.key = RSAKey.generate_key(2048, auto_kid=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"{server.issuer}/.well-known/openid-configuration"
        finally:
            server.shutdown()
