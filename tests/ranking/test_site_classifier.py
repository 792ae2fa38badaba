import pytest

from crawler.attributes.topics import ANY, load_topic, topic_from_text
from crawler.pages.parse import parse_page
from crawler.ranking.site_classifier import judge_site

JOBS = load_topic("jobs")
PIPES = "<p>We mend pipes, taps and boilers all over the county, by day and by night. " * 5
MENU = "".join(f"<a href=/{n}>Page</a>" for n in range(20))


def judge(markup, topic=JOBS):
    return judge_site(parse_page("http://x.test/", f"<meta charset=utf-8>{markup}".encode()), topic)


def sites(count, text):
    return "".join(f"<li><a href=//site{n}.test/>Smith</a> {text}" for n in range(count))


@pytest.mark.parametrize(
    "markup",
    [
        "<title>Nursing jobs and vacancies</title><p>Search jobs. Upload your CV.",
        "<title>Stellenangebote</title><p>Jobbörse mit Stellenanzeigen in Vollzeit.",
        "<title>Acme</title>" + "<p>Jobs: full-time vacancy, good salary. Apply now." * 10,
    ],
)
def test_on_topic(markup):
    verdict = judge(markup)
    assert verdict.on_topic
    assert verdict.worth_visiting
    assert verdict.reason.startswith("Its page says")


def test_a_footer_link_does_not_make_a_site_on_topic():
    verdict = judge(f"<title>Smith the plumber</title>{PIPES}{MENU}<a href=/jobs>Jobs</a>")
    assert (verdict.on_topic, verdict.worth_visiting) == (False, False)
    assert verdict.reason == "Its page is not about jobs."


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        (PIPES + sites(30, "pipes"), "directory"),
        (PIPES * 5 + MENU + sites(3, "jobs"), "directory"),
        ("", "too little"),
        ("<div id=app></div><script src=app.js></script>", "too little"),
        ("<meta http-equiv=refresh content='0; url=/en/'>" + PIPES, "too little"),
        ("<frameset><frame src=main.html></frameset>", "too little"),
    ],
)
def test_worth_visiting_though_not_on_topic(markup, reason):
    verdict = judge(markup)
    assert (verdict.on_topic, verdict.worth_visiting) == (False, True)
    assert reason in verdict.reason


def test_a_few_links_to_other_subjects_make_no_directory():
    assert not judge(PIPES + MENU + sites(5, "pipes")).worth_visiting


def test_a_users_own_topic():
    wine = topic_from_text('name = "wine"\nvocabulary = "wine, vineyard"')
    assert judge("<title>Merlot and other wines</title><p>Wine from our vineyard.", wine).on_topic
    assert not judge(PIPES, wine).worth_visiting


def test_every_site_fits_any():
    assert judge(PIPES, ANY).on_topic
