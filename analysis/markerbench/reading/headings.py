"""What the headings that labs use mean. Each pattern is matched against a heading's `words`."""

import re
from collections import Counter
from collections.abc import Sequence

_ID = r"( ?(id|ids|no|nr|num|number|code|name|names|identifier))?"
_SEX = "sex|gender"
_GROUP = (
    r"class(es)?|(phylo|sub)?groups?|grp|labels?|factors?|conditions?|treatments?|diagnosis"
    r"|disease|status|phenotype|genotype|outcome|response|target|category|cohort|arm|case"
)
_SUBJECT = (
    r"subject|subj|patient|participant|donor|animal|individual|volunteer|person|mouse|rat|pig|cow"
    r"|pair"
)
_TIME = r"time|time ?point|visit|day|days|week|weeks|month|months|year|years|hour|hours"
_BOOKKEEPING = (
    r"batch|order|injection|run|plate|well|vial|box|position|rep|replicate|index|idx|id|no|nr"
    r"|number|bar ?code|date|volume|dilution|file ?name|file|split|subset|fold|notes?|comments?"
    r"|tube"
)
_COVARIATE = (
    rf"age|bmi|{_SEX}|weight|height|body (weight|mass)|waist|smok\w+|alcohol (consumption|use"
    r"|intake)|race|ethnicity|dose|stage|grade|osmolality|survival|sbp|dbp|blood pressure"
    r"|cage|litter|site|cent(re|er)|hospital|p ?h$|hb ?a1c|homa|temperature|duration"
    r"|specific gravity|storage|heart rate|systolic|diastolic|whr|tumou?r (size|volume)"
)

GROUP = re.compile(rf"\b({_GROUP})\b(?! code)|^(type|y|dx)$")
SUBJECT = re.compile(rf"^(attribute |characteristics |factor value )?({_SUBJECT}){_ID}$")
BATCH = re.compile(rf"^(attribute |analytical |ms |parameter value )?(batch|plate|run day){_ID}$")
ORDER = re.compile(
    r"^(attribute )?((injection|inj|run|row|acquisition|analytical|analysis) ?order|order"
    r"|injection|injection (index|sequence))$"
)
SAMPLE_NAME = re.compile(
    rf"^((parent )?samples?{_ID}|sample identification|file ?name|names?|id|specimen{_ID})$"
)
SAMPLE_TYPE = re.compile(r"\b(sample ?type|file type|injection type|role|kind)$|^type$")
SECOND_CHOICE = re.compile(rf"\b({_SEX}|{_TIME}|smok\w+)\b")
BOOKKEEPING = re.compile(rf"\b({_BOOKKEEPING}|age|bmi|protocol|term|unit|parameter)\b")
SPECTRAL_AXIS = re.compile(r"^(wave ?(number|length)s?|raman ?shift|chemical shift|ppm|nm|cm 1)\b")
FEATURE_NAME = re.compile(
    rf"^(metabolites?|compounds?|features?|analytes?|lipids?|molecules?|biochemical|genes?"
    rf"|proteins?|variables?|peaks?|bins?|metabolite identification|lipid (species|ion)){_ID}$"
)
MASS = re.compile(r"^(row |average |precursor |calc )?(m ?z|mzmed|mass to charge|calc mw|mass)$")
RETENTION = re.compile(r"^(row |average )?(rt|rtmed|ret(ention)? ?time)( (min|s|sec|minutes))?$")
_ABOUT_FEATURE = re.compile(
    rf"{MASS.pattern}|{RETENTION.pattern}|^(hmdb|kegg|pubchem|chebi|cas|inchi ?key|inchi|smiles"
    r"|lipid ?maps|formula|adducts?|charge|ccs|ri|retention index|(super |sub )?pathway|mw|units?"
    r"|(exact|neutral|monoisotopic) mass|molecular (weight|formula)|(mz|rt) ?(min|max)|polarity"
    r"|(\w+ )?score|mass error|ion mode|msi level|neutral loss|isotopes?"
    rf"|l?lo[dq]|uloq|(lipid|compound|chemical|sub|main|super) class)( cid)?{_ID}$"
)
_ABOUT_PEAK = re.compile(
    r"\b(m ?z|rt|rtime|retention|mass|meas|mw|ppm|ccs|mobility|charge|width|scores?|snr|s n|quality"
    r"|counts?|npeaks|match(ed)?|similarity|dot product|fill|cv|rsd|anova|[pq] ?val(ue)?|fold"
    r"|max(imum)?|min(imum)?|id|parent|taxid|isotopes?|adducts?|notes?|comments?)\b"
    r"|^(time|peak (area|height))$"
)
_NUMBERED = re.compile(r"(?<!ms)(?<!log)\d| [a-f]$")
SUMMARY = re.compile(
    r"^((grand )?total|sum|mean|average|avg|median|sd|st ?dev|std dev|sem|(qc )?(cv|rsd)|min|max"
    r"|(adj )?[pq] ?val(ue)?|fdr|vip|(log ?2 ?)?(fold ?change|fc))$|^(mean|average|stdev) [a-z]"
)
_GROUP_MEAN = re.compile(r"(.+) (mean|average|avg|median)")
_BESIDE_MEANS = re.compile(r"p|t ?test|(log ?2 ?)?(fc|fold change|ratio)( \D+)?")
_OPENS_METADATA = rf"({_COVARIATE}|{_GROUP}|{_SUBJECT}|{_TIME}|{_BOOKKEEPING}|sample|attribute)"
_METADATA = re.compile(
    rf"^{_OPENS_METADATA}\d?\b(?! (hormone|protein)\b)"
    r"|\b(id|order|batch|age|bmi|class|group|label|weight|date|code)$"
    # No concentration has such a unit. “mg kg” is one, and “mm” may be mM.
    r"|^\D+ (years|yrs|months|weeks|days|mm ?hg|bpm|(?<![gl] )kg( m[2²])?)$"
    r"|^(y|dx|qc|type|set|row|unnamed 0|sampleid|sampletype|injectionorder|runorder|batchid)$"
)


def words(heading: str) -> str:
    """“injectionOrder” and “Injection_order:” both become “injection order”."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", heading[:200])
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def describes_features(heading: str) -> bool:
    return bool(_ABOUT_FEATURE.search(heading) or FEATURE_NAME.search(heading))


def summaries(names: Sequence[str]) -> list[bool]:
    """Which of the samples' names belong to a mean, a p-value or the like."""
    stems = {found[1] for name in names if (found := _GROUP_MEAN.fullmatch(name))}
    spreads = {f"{stem} {spread}" for stem in stems for spread in ("sd", "stdev", "sem", "cv")}
    plain = {name for name in names if SUMMARY.search(name) or _GROUP_MEAN.fullmatch(name)}
    if plain:
        plain |= spreads | set(filter(_BESIDE_MEANS.fullmatch, names))
    # Among labels that repeat, “SD” is a standard diet.
    others = [name for name in names if name and name not in plain]
    are_names = 2 * len(set(others)) > len(others) + 1
    times = Counter(names)
    return [
        name in plain and (times[name] == 1 or (are_names and times[name] < len(others) / 2))
        for name in names
    ]


def is_numbered(heading: str) -> bool:
    """As nearly all names of samples are: WT 1, or WT a."""
    return bool(_NUMBERED.search(heading))


def describes_peaks(heading: str) -> bool:
    """Looser than `describes_features`, for a heading that would otherwise name a sample."""
    return bool(_ABOUT_PEAK.search(heading)) and not is_numbered(heading)


def in_series(headings: Sequence[str], fewest: int = 4) -> list[bool]:
    """Which headings belong to a numbered series, such as ID 1, ID 2 and so on."""
    stems = [heading.rstrip("0123456789 ") for heading in headings]
    sizes = Counter(stems)
    return [
        sizes[stem] >= fewest and stem != heading
        for heading, stem in zip(headings, stems, strict=True)
    ]


def describing_samples(headings: Sequence[str]) -> list[bool]:
    return [
        not numbered and bool(_METADATA.search(heading))
        for heading, numbered in zip(headings, in_series(headings), strict=True)
    ]
