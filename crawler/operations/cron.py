"""Cron expressions in a time zone."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from crawler.errors import InputError

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_MAX_LENGTH = 500
_HOW = (
    "Give minute, hour, day, month and weekday, such as '30 3 * * mon', or a word such as @daily."
)


@dataclass(frozen=True)
class Cron:
    expression: str
    timezone: str

    def after(self, moment: datetime) -> datetime:
        """A daily time fires once on the day that the clocks repeat it, or skip it."""
        # During a repeated hour, cronsim can answer with a time in its first occurrence.
        times = (time.astimezone(UTC) for time in self._times(moment))
        if (following := next((time for time in times if time > moment), None)) is None:
            raise InputError(f"The cron expression {self.expression!r} names no time to come.")
        return following

    def in_words(self) -> str:
        return self._times(datetime.now(UTC)).explain()

    def _times(self, start: datetime) -> CronSim:
        expression = _SHORTHANDS.get(self.expression.lower(), self.expression)
        if len(expression.split()) != 5 or len(expression) > _MAX_LENGTH:
            raise InputError(f"{self.expression[:80]!r} is not a cron expression. {_HOW}")
        try:
            return CronSim(expression, start.astimezone(ZoneInfo(self.timezone)))
        except (CronSimError, ValueError) as error:
            raise InputError(f"{error} in the cron expression {expression!r}. {_HOW}") from None


def read_cron(expression: str, timezone: str) -> Cron:
    zone = _zones().get("_".join(timezone.lower().split()))
    if zone is None:
        raise InputError(
            f"There is no time zone {timezone[:80]!r}. Give a name such as Europe/Paris, or UTC."
        )
    return Cron(" ".join(expression.split()), zone)


@cache
def _zones() -> dict[str, str]:
    # "localtime" would mean another zone on each server.
    return {name.lower(): name for name in available_timezones() - {"localtime"}}
