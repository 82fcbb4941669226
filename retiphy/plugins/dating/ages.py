"""An age as a calibration table writes it."""

import re
from math import inf, isfinite, log

from retiphy import InputError
from retiphy.toolkit.sampling import Density

_FORMS = "1250, 800..1200, 2250.., ..10000, normal(1000, 50) or 1000 + lognormal(6, 0.5)"
_PLAIN = r"(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?"
_NUMBER = rf"(?:[1-9]\d{{0,2}}(?:[,'’ ]\d{{3}})+(?:\.\d+)?|{_PLAIN})"
_RANGE = re.compile(rf"({_NUMBER})? *(\.{{2,3}}|…|[-–—]|to) *({_NUMBER})?")
_BOUND = re.compile(rf"([<>≤≥])=? *({_NUMBER})")
_CALL = re.compile(rf"(?:({_NUMBER}) *\+ *)?([a-z_ -]+?) *\((.*)\)(?: *\+ *({_NUMBER}))?")
_UNIT = re.compile(r" *(?:years?|yrs?)? *(?:y?bp|ago)?$")
_THOUSANDS_OR_FRACTION = re.compile(r"(?<!\d)(?<!\d\.)[1-9]\d?\.\d\d0(?![\de])")
_NAMES = {"sigma": "sd", "s": "sd", "sdlog": "sd", "m": "mu", "meanlog": "mu"}
# No age is e^25, so a first argument beyond this was meant in years.
_LARGEST_LOG = 25


def parse_age(written: str) -> Density:
    text = _UNIT.sub("", " ".join(written.casefold().split()), count=1)
    if unclear := _THOUSANDS_OR_FRACTION.search(text):
        whole, fraction = unclear[0].replace(".", ""), unclear[0].rstrip("0").rstrip(".")
        raise InputError(f"{unclear[0]} could be {whole} or {fraction}; write one of those")
    age = None
    if re.fullmatch(_NUMBER, text):
        age = Density(low=_number(text), high=_number(text))
    elif (span := _RANGE.fullmatch(text)) and (span[1] or span[3]):
        # A dash before a lone number is a minus sign.
        if (span[1] and span[3]) or span[2][0] in ".…":
            age = Density(low=_number(span[1] or "0"), high=_number(span[3] or "inf"))
    elif bound := _BOUND.fullmatch(text):
        value = _number(bound[2])
        age = Density(high=value) if bound[1] in "<≤" else Density(low=value)
    elif call := _CALL.fullmatch(text):
        offset = _number(call[1] or "0") + _number(call[4] or "0")
        age = _distribution(re.sub("[_ -]", "", call[2]), call[3], offset)
    if age is None or not isfinite(age.low):
        raise InputError(f"{written!r} is not an age in years before the present, such as {_FORMS}")
    if age.low > age.high:
        raise InputError(f"in {written!r}, the younger age must come first")
    return age


def _number(text: str) -> float:
    return float(re.sub("[,'’ ]", "", text))


def _distribution(family: str, listed: str, offset: float) -> Density | None:
    order = {"normal": "mean sd", "lognormal": "mu sd offset", "uniform": "low high"}.get(
        family, ""
    )
    given: dict[str, float] = {}
    for place, argument in enumerate(re.split("[,;]", listed)):
        name, _, value = (part.strip() for part in argument.rpartition("="))
        name = _NAMES.get(name, name) or "".join(order.split()[place : place + 1])
        if name in given or not re.fullmatch(f"-?{_PLAIN}", value) or not isfinite(float(value)):
            return None
        given[name] = float(value)
    offset += given.pop("offset", 0.0)
    sd = given.pop("sd", inf)
    if sd <= 0:
        raise InputError("a standard deviation must be above 0")
    if min(offset, *(value for name, value in given.items() if name != "mu"), 0) < 0:
        return None
    if family == "uniform" and given.keys() == {"low", "high"}:
        return Density(low=offset + given["low"], high=offset + given["high"])
    if family == "normal" and given.keys() in ({"mean"}, {"mu"}) and sd < inf:
        return Density.normal(offset + max(given.values()), sd)
    if family == "lognormal" and len(given) == 1 and sd < inf:
        return _lognormal(*given.popitem(), sd, offset)
    return None


def _lognormal(name: str, value: float, sd: float, offset: float) -> Density | None:
    if (name == "mu" and value > _LARGEST_LOG) or sd > _LARGEST_LOG / 5:
        raise InputError(
            "lognormal takes the mean and standard deviation of the age's logarithm; "
            "to give years, write lognormal(median=500, sd=0.5) or lognormal(mean=500, sd=0.5)"
        )
    if name in ("mean", "median") and value > 0:
        return Density.lognormal(log(value) - (name == "mean") * sd * sd / 2, sd, offset)
    return Density.lognormal(value, sd, offset) if name == "mu" else None
