import pytest

from crawler.net.messages import Reply
from crawler.pages.barriers import Barrier, barrier_of
from crawler.pages.parse import parse_page

WALL, SIGN_IN, NOTICE = Barrier.WALL, Barrier.SIGN_IN, Barrier.NOTICE
BOX = "<form action=/find><input name=q><button>Search</button></form>"
LOGIN = "<form method=post>Name <input name=u> Password <input type=password name=p></form>"
MENU = "<nav>" + "".join(f"<a href=/{n}>Room {n}</a>" for n in range(20)) + "</nav>"
HITS = "".join(f"<p><a href=/book/{n}>Book {n}</a> by Ann Ash" for n in range(6))
PROSE = "<p>" + "The reading room looks out on the harbour. " * 40


def judge(markup, status=200, path="/", typed=(), **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["content-type"] = "text/html; charset=utf-8"
    reply = Reply(f"http://library.test{path}", status, headers, markup.encode())
    found = barrier_of(reply, parse_page(reply.url, reply.body, headers), typed)
    return found and found.barrier


@pytest.mark.parametrize(
    "headers",
    [{"cf_mitigated": "challenge"}, {"x_amzn_waf_action": "captcha"}, {"x_dd_b": "1"}],
)
def test_a_header_alone_can_name_a_wall(headers):
    assert judge("", 202, **headers) == judge(PROSE, 403, **headers) == WALL


@pytest.mark.parametrize(
    "markup",
    [
        '<title>Oh</title><script id="anubis_challenge" type="application/json">{}</script><p>Hm',
        '<script src="/_Incapsula_Resource?SWJIYLWA=5074"></script><body></body>',
        '<iframe id="main-iframe" src="/_Incapsula_Resource?CWUDNSAI=9"></iframe>',
        '<script src="https://a1.token.awswaf.com/a/challenge.js"></script><div id=challenge-box>',
        '<title>Ett ögonblick</title><script src="/static/pow.js"></script>',
        "<script>document.cookie='k='+(6*7);window.location.reload(true)</script>",
        '<p>Kis türelmet<form method=post><div class="h-captcha" data-sitekey="k"></div></form>',
        "<form><img src=/picture><input name=captcha_code><button>OK</button></form>",
        "<noscript>Turn on JavaScript so that we can check your browser.</noscript>",
        "<h1>Making sure you’re not a bot!</h1><footer><a href=//vendor.test>Vendor</a></footer>",
        "<h1>Access Denied</h1>Reference #18.2d351ab8",
        "<p>Bitte bestätigen Sie, dass Sie <b>kein Roboter</b> sind.",
        "<p>Подтвердите, что вы не робот",
        "<p>请完成人机验证",
        f"{MENU}<p>We have seen unusual traffic from your network.",
    ],
)
def test_a_wall_is_known_by_its_structure_or_its_words(markup):
    assert judge(markup) == WALL


@pytest.mark.parametrize(
    "markup",
    [
        "<p>The catalog is down for planned maintenance. Do come back tonight.",
        "<title>Back shortly</title>",
        "<h1>We'll be right back</h1><a href=//status.test>Status</a>",
        "<h1>Error establishing a database connection</h1>",
        "<p>Wegen Wartungsarbeiten ist der Katalog geschlossen.",
        "<p>Site en maintenance",
        "<p>SITIO EN MANTENIMIENTO",
        "<p>Sitemiz bakım çalışması nedeniyle kapalıdır.",
        "<p>На сайте ведутся технические работы",
        "<p>ただいまメンテナンス中です",
        "<p>서비스 점검 중입니다",
        f"<header>{BOX}</header>{MENU}<main><h1>Site under maintenance</h1></main>",
    ],
)
def test_a_notice_is_known_in_many_languages(markup):
    assert judge(markup) == NOTICE


def test_a_notice_in_unknown_words_is_known_by_its_address_or_its_header():
    assert judge("<p>Tillbaka snart", path="/maintenance.html") == NOTICE
    assert judge("<p>Tillbaka snart", retry_after="3600") == NOTICE
    assert judge("<p>Tillbaka snart") is None


def test_a_sign_in_is_a_page_that_offers_nothing_else():
    assert judge(LOGIN) == SIGN_IN
    assert judge(f"<title>Anmelden</title>{MENU}{LOGIN}") == SIGN_IN
    assert judge(f"<header>{BOX}</header>{MENU}{LOGIN}", path="/user/login?next=/") == SIGN_IN
    assert judge("<h1>Sign in</h1><form><input type=email></form>", path="/oauth2/x") == SIGN_IN
    assert judge(PROSE, 401) == SIGN_IN


@pytest.mark.parametrize(
    "markup",
    [
        "",
        "<p>No results found.",
        f'<script src="/_Incapsula_Resource?SWJIYLWA=1"></script>{BOX}',
        '<script src="/_Incapsula_Resource?SWJIYLWA=1"></script><a href=/catalog>Catalog</a>',
        '<div id=root></div><script src="/cdn-cgi/challenge-platform/scripts/main.js"></script>',
        '<title>Reading Challenge</title><script src="/app.js"></script>',
        '<form><input name=name><textarea></textarea><div class="g-recaptcha"></div></form>',
        f"<h1>Are you a robot?</h1>{PROSE}",
        f"<h1>Why sites say they are checking your browser</h1>{BOX}",
        f"<p>The catalog is down for maintenance on Sundays.{BOX}",
        "<p>The catalog will be down for maintenance on Sunday. <a href=/catalog>Catalog</a>",
        f"<h1>Maintenance</h1>{MENU}<p>Report a leaking tap to the caretaker.",
        "<ol><li><a href=/1>Access denied</a><li><a href=/2>Site under maintenance</a></ol>",
        "<p><a href=/1>Manuel de maintenance</a>, un guide de maintenance des moteurs",
        "<p><a href=/1>Lathes</a>: advances in maintenance, by Ann Ash",
        f"{BOX}{LOGIN}",
        f"{HITS}{LOGIN}",
        f"{MENU}<p>No results found.{LOGIN}",
        "<script>document.cookie='lang=en';location.href='/en/'</script>",
    ],
)
def test_a_page_that_only_looks_like_a_barrier_is_content(markup):
    assert judge(markup, server="cloudflare", cf_ray="1", x_iinfo="1") is None


def test_a_plain_error_is_left_to_its_status():
    assert judge("<h1>Forbidden</h1>", 403) is judge("<h1>Not found</h1>", 404) is None


def test_what_a_query_asked_for_is_no_sign():
    markup = "<p>Nothing matches site under maintenance."
    assert (judge(markup), judge(markup, typed=["Site under maintenance"])) == (NOTICE, None)
