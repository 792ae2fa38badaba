import pytest

from crawler.net.messages import Reply
from crawler.pages.barriers import Barrier, barrier_of
from crawler.pages.parse import parse_page

WALL, SIGN_IN, NOTICE = Barrier.WALL, Barrier.SIGN_IN, Barrier.NOTICE
BOX = "<form action=/find><input name=q><button>Search</button></form>"
LOGIN = "<form method=post>Name <input name=u> Password <input type=password name=p></form>"
MENU = "<nav>" + "".join(f"<a href=/{n}>Room {n}</a>" for n in range(20)) + "</nav>"
HITS = "".join(f"<p><a href=/book/{n}>Book {n}</a> by Ann Ash" for n in range(6))
LIST = "<ul>" + "".join(f"<li><a href=/{n}>Room {n}</a>" for n in range(20)) + "</ul>"
WIDGET = '<div class="cf-turnstile" data-sitekey="k"></div>'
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
        f'{MENU}<script id="anubis_challenge" type="application/json">{{}}</script>{PROSE}',
        "<div hidden><h1>Verifying your browser</h1></div><script>go()</script>",
        "<p>What code is in the image?<input id=ans name=answer>Your support ID is: 1",
        f"{MENU}<h1>Ještě jeden krok</h1>{WIDGET}",
        f"<div id=main><h1>Hetkinen</h1>{WIDGET}</div>",
        '<script src="/__qrator/qauth.js"></script>',
        "<h1>Are you a human?</h1><form><img src=/captcha.php><input name=code></form>",
        "<h1>Your access to this site has been limited by the site owner</h1>",
        "<script>document.cookie='k=1';location.replace(window.location.href)</script>",
        "<meta http-equiv=refresh content=1><script>document.cookie='k=1'</script>",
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
        f"{MENU}<h1>Estamos en mantenimiento</h1>",
        f"{MENU}<p>Wegen Wartungsarbeiten ist die Suche geschlossen.",
        f"<div class=site-header>{BOX}</div>{LIST}<h1>Down for maintenance</h1>",
        f"<div role=navigation>{HITS * 2}</div><p>Der Katalog ist derzeit nicht erreichbar.",
        "<header><h1>Down for maintenance</h1></header>",
        "<h1>Maintenance</h1><p>Please come back later.",
        "<p>Le site est en maintenance et sera bientôt de retour.",
        "<p>ただいまメンテナンス中です。終了は18時を予定しています。",
        "<p>Hệ thống đang bảo trì.",
        f"<p>This site is down for maintenance.{LOGIN}",
        "<h1>We are down for maintenance</h1><form><input type=email name=notify></form>",
        "<select name=lang><option>en<option>de</select><h1>Site under maintenance</h1>",
        "<h1>Site under maintenance</h1>" + "<a href=//social.test/us>Follow us</a>" * 5,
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
        f"{MENU}<h1>Emma</h1><p>This item is unavailable. Please check back later.",
        f"{MENU}<p>Servicio de reparación y tareas de mantenimiento.",
        f"<h1>Courts</h1><form><input type=radio name=kind>Civil{WIDGET}</form>",
        f"<h1>Who called?</h1><form><input type=tel name=number>{WIDGET}</form>",
        "<h1>Is my mail server down?</h1><form><input type=email name=address></form>",
        "<meta http-equiv=refresh content=2><p>Searching<script>document.cookie='js=1'</script>",
        '<p>No records match.<script src="/_Incapsula_Resource?SWJIYLWA=1"></script>',
        '<p>No records match.<script src="//captcha.test/recaptcha/api.js"></script>',
        '<title>Catalog</title><app-root></app-root><script src="/_Incapsula_Resource"></script>',
        '<div id="challenge-app"></div><script src="/reading-challenge.js"></script>',
        "<form><input name=q id=challenge-search></form>",
        "<h1>Prisoners of war</h1><form><input name=surname id=pow-surname></form>",
        "<h1>Find a company</h1><form><input name=number><img src=/captcha.php></form>",
        f"<header>{BOX}</header><p>Confirm that you are not a robot before you search.",
        f"<header>{BOX}</header>{LOGIN}",
        f"{MENU}<h1>Access Denied</h1><p>By Ann Ash, 2008.",
        f"{MENU}<p>Press and hold the power button, then check your browser settings.",
        f"{MENU}<h1>Technicien en maintenance industrielle</h1><p>CDI, Lyon.",
        f"{MENU}<h1>Lampe Oslo</h1><p>Derzeit nicht verfügbar.",
        f"{MENU}<table><tr><td>South lift<td>Closed for maintenance</table>",
        f"{MENU}<p>The library is closed for maintenance on Friday.<p>No results found.",
        "<p>No results found.<div style='display: none'>Service unavailable</div>",
    ],
)
def test_a_page_that_only_looks_like_a_barrier_is_content(markup):
    assert judge(markup, server="cloudflare", cf_ray="1", x_iinfo="1") is None


def test_an_address_alone_makes_no_barrier_of_a_page_with_its_own_subject():
    assert judge("<p>Oil the chain. <a href=/>Home</a>", path="/tips/maintenance") is None
    assert judge(f"<h1>Authentication of paintings</h1>{BOX}", path="/auth/search") is None


def test_a_plain_error_is_left_to_its_status():
    assert judge("<h1>Forbidden</h1>", 403) is judge("<h1>Not found</h1>", 404) is None


def test_what_a_query_asked_for_is_no_sign():
    markup = "<p>Nothing matches site under maintenance."
    assert (judge(markup), judge(markup, typed=["Site under maintenance"])) == (NOTICE, None)
