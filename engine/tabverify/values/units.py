"""Names of scales, currencies and units, and conversion between units."""

import re

from tabverify.values.value import Value


def _by_alias(table: str) -> dict[str, str]:
    """Read "name alias alias, name alias", where an underscore stands for a space."""
    entries = (entry.split() for entry in table.split(","))
    return {alias.replace("_", " "): names[0] for names in entries for alias in names}


SCALE_WORDS = {
    word: float(size)
    for word, size in _by_alias(
        "1e3 thousand thousands, 1e5 lakh lakhs, 1e6 million millions mn mln mio mil, 1e7 crore crores,"
        "1e9 billion billions bn bln, 1e12 trillion trillions tn trn"
    ).items()
    if word.isalpha()
}
# These are scales only beside a currency or, for some, when they touch the digits.
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}

CURRENCIES = _by_alias(
    "$ us$ usd dollar dollars us_dollars u.s._dollars a$ au$ c$ ca$ hk$ nz$ s$ nt$ r$,"
    "€ eur euro euros, £ gbp sterling pounds_sterling, ¥ jpy yen, ₹ inr rs rupee rupees, ₩ krw, ₽,"
    "CNY cny rmb yuan, CHF chf francs, AUD aud, CAD cad, HKD hkd, NZD nzd, SGD sgd, SEK sek,"
    " NOK nok, DKK dkk,"
    "PLN pln zł, BRL brl, MXN mxn, ZAR zar r"
)
MONEY = frozenset(CURRENCIES.values())
CURRENCY_PATTERN = (
    r"R(?=[0-9][0-9.,]*(?: [mb]illion|m\b|bn\b))|"  # "R1" alone is a label
    r"(?:[A-Z]{1,2}|us)?\$|[€£¥₹₩₽]|(?:USD|EUR|GBP|JPY|INR|CNY|RMB|CHF|AUD|CAD|[SN][EO]K|Rs)\.?"
)

# Hundredths of a unit are a scale, so that amounts compare as they are. A cent belongs to many currencies.
HUNDREDTHS = {
    alias: "" if unit == "¢" else unit
    for alias, unit in _by_alias("pp bp bps basis_point basis_points, ¢ cent cents, £ pence").items()
    if alias not in ("pp", "£")
}

# For each dimension: the unit's size, its name and its other spellings.
_DIMENSIONS = (
    "1e-12 pg, 1e-9 ng, 1e-6 µg ug mcg microgram, 1e-3 mg milligram, 1 g gram, 1e3 kg kilogram kilo,"
    "1e6 t tonne ton, 1e9 kt, 1e12 Mt, 453.59237 lb lbs pound, 28.349523125 oz ounce,"
    "28349.523125 koz, 28349523.125 Moz",
    "1e-9 nm nanometre, 1e-6 µm um micron micrometre, 1e-3 mm millimetre, 1e-2 cm centimetre, 1 m metre,"
    "1e3 km kilometre, .0254 in inch inches, .3048 ft foot feet, .9144 yd yds yard, 1609.344 mi mile",
    "1e-9 ns nanosecond, 1e-6 µs microsecond, 1e-3 ms millisecond msec, 1 s sec second, 60 min minute,"
    "3600 h hr hrs hour, 86400 day d, 604800 week wk wks, 2629800 month mo mos, 31557600 year yr yrs y",
    "1e-6 µL ul microlitre, 1e-3 mL ml millilitre, .1 dL dl, 1 L l litre, 3.785411784 gal gallon,"
    "1e3 m³ m3 cubic_metre",
    "1 byte, 1e3 KB kb kilobyte, 1e6 MB mb megabyte, 1e9 GB gb gigabyte, 1e12 TB tb terabyte, 1e15 PB,"
    "1024 KiB kib, 1048576 MiB mib, 1073741824 GiB gib, 1099511627776 TiB tib",
    "1e3 kbps, 1e6 Mbps mbps, 1e9 Gbps gbps",
    "1 Hz hz hertz, 1e3 kHz khz, 1e6 MHz mhz, 1e9 GHz ghz",
    "1e-3 mW, 1 W watt, 1e3 kW kw kilowatt, 1e6 MW megawatt, 1e9 GW gw gigawatt, 745.7 hp",
    "1 J joule, 1e3 kJ kj, 1e6 MJ, 4.184 cal, 4184 kcal calorie, 3600 Wh watt_hour,"
    "3.6e6 kWh kwh kilowatt_hour, 3.6e9 MWh mwh megawatt_hour, 3.6e12 GWh gwh gigawatt_hour,"
    "3.6e15 TWh twh terawatt_hour",
    "1 Pa, 1e2 hPa hpa, 1e3 kPa kpa, 1e6 MPa mpa, 1e9 GPa gpa, 1e5 bar, 133.322 mmHg mmhg, 6894.757 psi",
    "1e-4 cm² cm2, 1 m² m2 sqm sq_m square_metre, 1e4 ha hectare, 1e6 km² km2 sq_km square_kilometre,"
    "4046.8564224 acre, .09290304 ft² sq_ft sqft square_feet square_foot,"
    "2589988.110336 mi² sq_mi square_mile",
    "1e-9 nmol, 1e-6 µmol umol, 1e-3 mmol, 1 mol",
    "1e-9 nM, 1e-6 µM uM, 1e-3 mM, 1 M",
    "1e-3 mV, 1 V volt, 1e3 kV kv",
    "1e-6 µS, 1e-3 mS",
    "1 km/h kph kmh, 1.609344 mph, 3.6 m/s, 1.852 knot",
    "1e-9 ppb, 1e-6 ppm",
    "1 % percent per_cent pct, .1 ‰, 100 fraction",
    "1 pp percentage_point percent_point ppt p.p. %-point",
)
_SIZES: dict[str, tuple[int, float]] = {}
_UNITS = _by_alias(
    "x × times fold, °C ℃ ºC degrees_celsius celsius, °F ℉ degrees_fahrenheit fahrenheit, K kelvin,"
    "° deg degree degrees, dB db, rpm, bpm, fps, mAh mah, mpg, CFU, IU"
)
for _dimension, _table in enumerate(_DIMENSIONS):
    for _size, _name, *_aliases in (entry.split() for entry in _table.split(",")):
        _SIZES[_name] = (_dimension, float(_size))
        for _alias in (_name, *_aliases):
            _alias = _alias.replace("_", " ")
            _UNITS[_alias] = _name
            if len(_alias) > 2 and _alias.islower():
                _american = _alias.replace("metre", "meter").replace("litre", "liter")
                _UNITS |= {_alias + "s": _name, _american: _name, _american + "s": _name}
del _UNITS["fraction"], _UNITS["fractions"]
_UNITS |= {alias: name for alias, name in CURRENCIES.items() if alias != "r"}
_UNITS |= {'"': "in", "″": "in", "”": "in", "′": "ft", "'": "ft", "’": "ft"}

PERCENTS = frozenset({"%", "pp", "‰"})
_RATE = re.compile(r"\s*/\s*| per ")
_PER_AMOUNT = re.compile(r"\d+ ?")


def unit_named(text: str) -> str | None:
    """The normal name of a unit, currency or rate such as "mg/L"; None if the text is none of these."""
    text = text.replace("μ", "µ")
    unit = _UNITS.get(text) or (_UNITS.get(text.lower()) if len(text) > 2 else None)
    if unit or not ("/" in text or " per " in text):
        return unit
    top, *bottoms = _RATE.split(text)
    names = [unit_named(top), *(unit_named(part) or (_PER_AMOUNT.match(part) and part) for part in bottoms)]
    if names[0] in MONEY or names[0] in PERCENTS:
        return names[0]  # "$/month" is still dollars
    return "/".join(map(str, names)) if all(names) else None


def _factor(source: str, target: str) -> float | None:
    if source == target:
        return 1.0
    if source in _SIZES and target in _SIZES:
        (dimension, size), (other, other_size) = _SIZES[source], _SIZES[target]
        return float(f"{size / other_size:.15g}") if dimension == other else None
    if "/" in source and "/" in target:
        (top, bottom), (other_top, other_bottom) = source.split("/", 1), target.split("/", 1)
        above, below = _factor(top, other_top), _factor(bottom, other_bottom)
        return above / below if above and below else None
    return None


def convert(value: Value, unit: str) -> float | None:
    """The factor that takes `value.amount` to `unit`, or None if the two units are unrelated."""
    source = value.unit
    if not unit and source:
        return {"%": 0.01, "‰": 0.001, "fraction": 1.0, "x": 1.0, "ordinal": 1.0}.get(source)
    if not source and unit in ("%", "fraction"):  # a share: 0.185 is 18.5%
        is_share = value.kind == "number" and value.scale == 1 and abs(value.number) <= 1
        return (100.0 if unit == "%" else 1.0) if is_share else None
    if unit in MONEY and source in ("m", "lb"):  # "10m" or "10 pounds", said of money
        return 1e6 if source == "m" else 1.0 if unit == "£" else None
    return _factor(source, unit)
