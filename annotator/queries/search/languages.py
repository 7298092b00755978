"""The small words of typed phrases, in the languages that are read.

Months and countries come from Unicode's CLDR, through Babel. It has no seasons or prepositions;
those lists were written by a language model.
"""

from functools import cache

from annotator.metadata.locales import LANGUAGES, by_spelling, calendar_names, locales
from annotator.wording import fold, spellings

# Other languages' short months include "out", "set", "ago" and "pro".
ABBREVIATING = "en de fr"


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


AND = _words("and & + und et y e en och og ja i и і та ve και")
# Dutch "of" is missing, as English has it too.
OR = _words("or oder ou o eller tai lub albo nebo или або veya ή")
WITHOUT = _words("without except ohne außer sans sauf sin senza sem zonder utan uden uten bez без")
ARTICLES = _words(
    """a an the my our some der die das den dem des ein eine einer einem einen mein meine
    le la les un une mon ma mes el los las una mi il lo gli uno um uma os as het een ett"""
)
INDEFINITE = _words("a an ein eine einem un une una")
# "in July", "in Rome".
IN = _words("in im during en em i w we v ve в у nel nell au")
AT = IN | _words(
    """at near around from to bei nach aus um à a près dans cerca na no nos nas ad bij naar
    på vid ved till til ze z из на под στην στη στο"""
)
CONNECTING = (
    AND
    | OR
    | ARTICLES
    | AT
    | _words(
        """on of with by for am an auf mit von vom beim zu zum zur ins avec sur de du aux chez con
        del al sul sulla alla della di da com do ao met op aan van med s se с со з із με"""
    )
)
# "Photos of Anna" asks for no more than "Anna".
PHOTOS = _words(
    "photos photo pictures picture pics images fotos foto bilder foto's zdjęcia фото фотографии"
)
# What follows one of these is no year.
NUMBERING = _words("number numbered nr nummer numéro número route flight room img dsc")

# By the first month in the northern hemisphere.
SEASONS = {
    3: "spring frühling frühjahr printemps primavera lente voorjaar vår våren forår foråret kevät "
    "keväällä wiosna wiosną jaro jaře весна весной навесні ilkbahar άνοιξη 春",
    6: "summer sommer été verano estate verão zomer sommar sommaren sommeren kesä kesällä lato "
    "latem léto létě лето летом літо влітку yaz καλοκαίρι 夏",
    9: "autumn fall herbst automne otoño autunno outono herfst najaar höst hösten høsten efterår "
    "efteråret syksy syksyllä jesień jesienią podzim осень осенью осінь восени sonbahar "
    "φθινόπωρο 秋",
    12: "winter hiver invierno inverno vinter vintern vinteren talvi talvella zima zimą zimě зима "
    "зимой взимку kış χειμώνας 冬",
}
# These stand inside a date and add nothing: "5th of May", "julio de 2019", "2019 года".
DATE_FILLERS = _words("of de del di the r roku г года году року")
BEFORE = _words("before vor avant antes prima voor före før przed před до")
UNTIL = _words("until till bis hasta até")
AFTER = _words("after nach après después dopo depois efter etter после після")
SINCE = _words("since seit depuis desde sinds sedan siden od")
RANGE_START = _words("from between von zwischen de entre desde dal tra van tussen od с")
RANGE_JOINT = _words("to - – until through and bis und à au et a y hasta al e até tot en do по")
LAST = _words(
    """last letztes letzten letzter letztem dernier dernière pasado scorso passado vorig vorige
    förra sidste прошлым прошлом прошлой"""
)
THIS = _words("this dieses diesen diesem cette cet ce este dit deze этим этом этой")
YEAR = _words("year jahr année an año anno ano jaar året år году")
MONTH = _words("month monat mois mes mese mês maand månaden måned месяце")
TODAY = _words("today heute aujourd'hui hoy oggi hoje vandaag idag dzisiaj сегодня")
YESTERDAY = _words("yesterday gestern hier ayer ieri ontem gisteren igår wczoraj вчера")


def months(abbreviated: bool = False) -> dict[str, int]:
    if abbreviated:
        return calendar_names("months", "abbreviated", ABBREVIATING)
    return calendar_names("months", "wide")


@cache
def seasons() -> dict[str, int]:
    return by_spelling({name: month for month, names in SEASONS.items() for name in names.split()})


@cache
def countries() -> dict[str, str]:
    """A country's name in any of the languages, to its English one, which places have."""
    (english,) = locales("en")
    return {
        spelling: english.territories[code]
        for locale in locales(f"{LANGUAGES} ja zh")
        for code, name in locale.territories.items()
        if code.isalpha() and code in english.territories
        for spelling in spellings(fold(name))
    }
