"""The words that abbreviations, units and signs stand for. A capital is the name of a letter."""


def _table(entries: str) -> dict[str, list[str]]:
    """Parse `key key=reading|reading, ...`."""
    rows = (entry.split("=") for entry in entries.split(","))
    return {key: values.strip().split("|") for keys, values in rows for key in keys.split()}


MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

ABBREVIATIONS = _table("""
    mr=mister, mrs=missus, ms=ms, dr=drive|doctor, st=street|saint, prof=professor, jr=junior,
    sr=senior, capt=captain, sgt=sergeant, lt=lieutenant, mt=mount, ft=feet|foot|fort|featuring,
    rd=road, ave=avenue, blvd=boulevard, hwy=highway, ln=lane, sq=square, dept=department,
    govt=government, inc=incorporated, ltd=limited, corp=corporation, bros=brothers,
    etc=et cetera, vs=versus, e.g=E G|for example, i.e=I E|that is, approx=approximately,
    misc=miscellaneous, pp=pages, tel=telephone, feb=february, apr=april, aug=august,
    sept=september, oct=october, nov=november, dec=december, tue tues=tuesday,
    thu thur thurs=thursday, fri=friday, ph.d=P H D, w/o=without, c/o=care of,
    n/a=N A|not applicable
""")
# Said first when a name follows.
TITLES = {"dr": "doctor", "st": "saint", "ft": "fort"}
# Also words or names, so they count only with a capital and a period, or beside a number.
AMBIGUOUS_ABBREVIATIONS = _table("""
    jan=january, mar=march, jun=june, jul=july, sep=september, mon=monday, wed=wednesday,
    sat=saturday, sun=sunday, gen=general, gov=governor, sen=senator, rep=representative,
    rev=reverend, col=colonel, pres=president, hon=honorable, co=company, univ=university,
    apt=apartment, est=established, min=minimum, max=maximum
""")
# Only with a period, before a number.
REFERENCES = _table("""
    no=number, nos=numbers, p=page, fig=figure, vol=volume, ch=chapter, ex=exercise, c ca=circa
""")
# Words after which a Roman numeral is expected.
NUMBERED = frozenset({"act", "book", "chapter", "part", "phase", "scene", "volume", "war"})
MONARCHS = frozenset({"charles", "edward", "elizabeth", "george", "henry", "james", "richard"})

# Singular forms. Keys of one letter are matched in their own case: "5g" is not "5G".
UNITS = _table("""
    %=percent, ‰=per mille, °=degree, °c=degree celsius|degree|degree C|degree centigrade,
    °f=degree fahrenheit|degree|degree F, mm=millimeter, cm=centimeter, m=meter|million|minute,
    km=kilometer, in=inch, ft=foot, yd yds=yard, mi=mile, m2=square meter, km2=square kilometer,
    cm2=square centimeter, m3=cubic meter, cm3=cubic centimeter, μg=microgram, mg=milligram,
    g=gram, kg=kilogram|kilo, oz=ounce, lb lbs=pound, ml=milliliter, l L=liter, gal=gallon,
    tsp=teaspoon, tbsp=tablespoon, ms=millisecond, s sec secs=second, min mins=minute,
    h hr hrs=hour, yr yrs=year, mph=mile per hour|mile an hour, m/s=meter per second,
    km/h kph=kilometer per hour|kilometer an hour, hz=hertz, khz=kilohertz, mhz=megahertz,
    ghz=gigahertz, kb=kilobyte, mb=megabyte, gb=gigabyte|gig, tb=terabyte, V=volt, W=watt,
    kw=kilowatt, kwh=kilowatt hour, db=decibel, kcal=calorie, p=penny, k K=thousand, M=million,
    bn=billion, x ×=time, usd=dollar|U S dollar, eur=euro, gbp=pound
""")
IRREGULAR_PLURALS = {"foot": "feet", "penny": "pence"}
UNCHANGED_IN_PLURAL = ("per", "percent", "hertz", "thousand", "illion", "yen", "yuan", "won")

CURRENCIES = _table("$=dollar, £=pound, €=euro, ¥=yen|yuan, ₹=rupee, ₩=won, ₽=ruble, ¢=cent")
HUNDREDTHS = _table("$ €=cent, £=penny")
SCALES = _table("k thousand=thousand, m million=million, b bn billion=billion, trillion=trillion")

# An empty reading is silence.
SIGNS = _table("""
    &=and, +=plus, @=at, ×=times|by, ÷=divided by, ±=plus or minus, §=section, %=percent,
    ‰=per mille, °=degrees, #=sharp|hash|number, .=dot||point, /=|slash|or|per, _=|underscore,
    ^=to the power of|to the, *=|times|star, <=less than, >=greater than
""") | {"=": ["equals", "is", "equal"]}
