import shutil
import subprocess

import pytest

from crawler.exports.curl import curl_line
from crawler.net.messages import Request
from tests.support.programs import lacking


@pytest.mark.parametrize(
    "body", [None, "@file", "q='$(echo no)'", "--x\r\nit's \\n é\x1b\r\n--x--"]
)
def test_a_shell_sends_exactly_the_request(serve, body):
    if not (shutil.which("curl") and shutil.which("bash")):
        lacking("curl, with bash,")
    site, target = serve({"*": ""}), "/find?a[]=1&b={2}&c=$HOME"
    method = "GET" if body is None else "POST"
    line = curl_line(Request(method, site.url + target, body, "text/plain"))
    assert line.isprintable()
    subprocess.run(["bash", "-c", line], check=True, capture_output=True)
    assert [(h.method, h.url, h.body.decode()) for h in site.hits] == [(method, target, body or "")]
