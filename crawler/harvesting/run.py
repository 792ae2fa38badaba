"""One run of a harvest: list its source, read the records' pages, and settle what has changed."""

from dataclasses import replace

from crawler.catalog import harvests, record_history
from crawler.catalog.harvests import Harvest, HarvestState
from crawler.catalog.schema import now
from crawler.errors import FormscoutError
from crawler.harvesting.details import read_details
from crawler.harvesting.gathering import Gathered, Gatherer
from crawler.harvesting.journal import Ledger
from crawler.querying.completeness import Cause, Completeness, stopped_by
from crawler.sources.base import OutOfRequestsError, Source
from crawler.text import plural

_FEW_GONE = 10  # may go at once, even if they are most of the records
_CAN_GO_ON = (Cause.REQUEST_LIMIT, Cause.FAILURE, Cause.BARRED, Cause.NEEDS_POST)


def harvest_source(source: Source, ledger: Ledger) -> None:
    """If it raises, end the run with `end_early`."""
    ledger.source = source
    with ledger.catalog.reading() as connection:
        last = harvests.last_complete(connection, ledger.harvest.scope_id)
    gatherer = Gatherer(source, ledger)
    gathered = gatherer.gather(last.started_at if last else None)
    verdict = _judge(gatherer, gathered, ledger)
    with ledger.saving() as connection:
        record_history.match_renamed(connection, ledger.harvest, complete=bool(verdict.complete))
    is_cut_short = verdict.complete is False and verdict.cause in _CAN_GO_ON
    if ledger.harvest.details and not is_cut_short and (lacking := read_details(source, ledger)):
        _end(ledger, HarvestState.FINISHED, lacking, mark_gone=bool(verdict.complete))
    else:
        state = HarvestState.STOPPED if is_cut_short else HarvestState.FINISHED
        _end(ledger, state, verdict, mark_gone=bool(verdict.complete))


def end_early(ledger: Ledger, error: FormscoutError) -> None:
    verdict = stopped_by(error)
    if isinstance(error, OutOfRequestsError):
        why = f"It stopped at the limit of {plural(ledger.harvest.max_requests, 'request')}."
        verdict = Completeness(False, why, Cause.REQUEST_LIMIT)
    with ledger.saving() as connection:
        # Counts that were noted for a transaction which then failed are not to be trusted.
        ledger.note(records=harvests.get_harvest(connection, ledger.harvest.id).records)
        record_history.match_renamed(connection, ledger.harvest, complete=False)
    _end(ledger, HarvestState.STOPPED, verdict)


def _judge(gatherer: Gatherer, gathered: Gathered, ledger: Ledger) -> Completeness:
    """A site that lost its index says "no results" in good faith, so a great loss is doubted."""
    verdict = gathered.verdict
    with ledger.saving() as connection:
        if verdict.complete and gathered.deleted is not None:
            kept = record_history.assume_seen(connection, ledger.harvest, gathered.deleted)
            ledger.note(records=kept)
            return verdict
        missing = record_history.count_unseen(connection, ledger.harvest)
        last = harvests.last_finished(connection, ledger.harvest.scope_id)
    harvest = ledger.harvest
    had = f"Yet it had {plural(missing + harvest.records, 'record')} before"
    if not missing:
        return verdict
    if not harvest.records:
        if verdict.complete and harvest.criteria and gatherer.has_any_record():
            return verdict
        why = f"{verdict.why} {had}, which are kept.".strip()
        return replace(verdict, complete=False, why=why, cause=verdict.cause or Cause.FAILURE)
    if not verdict.complete:
        missed = f"It missed {plural(missing, 'earlier record')}, but marks none gone."
        return replace(verdict, why=f"{verdict.why} {missed}".strip())
    if missing > max(_FEW_GONE, harvest.records) and not _agrees(last, harvest):
        why = f"{had}. They are marked gone only if the next harvest finds as many as this."
        return Completeness(None, why)
    return verdict


def _agrees(last: Harvest | None, harvest: Harvest) -> bool:
    return last is not None and abs(last.records - harvest.records) <= harvest.records / 20


def _end(
    ledger: Ledger, state: HarvestState, verdict: Completeness, *, mark_gone: bool = False
) -> None:
    harvest = ledger.harvest
    if state is HarvestState.STOPPED and verdict.cause is not Cause.REQUEST_LIMIT:
        if not harvest.records:
            state = HarvestState.FAILED
        elif ledger.is_stuck:  # or one bad page would keep the rest from ever being refreshed
            state = HarvestState.FINISHED
    with ledger.saving() as connection:
        counts = record_history.report_changes(connection, harvest)
        counts["gone"] = record_history.mark_gone(connection, harvest) if mark_gone else 0
        if state is not HarvestState.STOPPED:
            harvests.clear_journal(connection, harvest.id)
        ledger.note(**{kind: getattr(harvest, kind) + more for kind, more in counts.items()})
        ledger.note(state=state, ended_at=now(), **vars(verdict))
        if harvest.size is not None and (mark_gone or harvest.size < harvest.records):
            ledger.note(size=harvest.records if mark_gone else None)
