"""What the words in a column's name or a label suggest."""


def word_set(text: str) -> frozenset[str]:
    """Return the words of a text that lists them, separated by spaces."""
    return frozenset(text.split())


_OTHER_WORDS = {
    "number": "nummer numero número numéro nº nbr",
    "customer": "kunde kunden cliente klant kund cust",
    "person": "email",
    "patient": "patienten paciente paziente patiënt",
    "participant": "teilnehmer proband participante",
    "subject": "subj sujet sujeto soggetto",
    "employee": "emp mitarbeiter empleado employé dipendente medewerker",
    "user": "benutzer nutzer usuario usuário utilisateur utente gebruiker",
    "device": "gerät geräte appareil dispositivo",
    "store": "filiale magasin tienda loja negozio winkel",
    "year": "jahr année año ano jaar",
    "month": "monat mois mes mês mese maand",
    "week": "woche semaine semana settimana",
    "age": "alter âge edad idade età leeftijd",
    "birth": "geburtsdatum naissance nacimiento nascimento nascita geboortedatum",
    "hire": "eintrittsdatum eintritt einstellungsdatum embauche contratación contratação assunzione",
    "built": "baujahr bouwjaar erstzulassung",
    "price": "preis prix precio preço prezzo prijs",
    "sales": "umsatz ventes ventas vendas vendite omzet",
    "salary": "gehalt salaire salario salário stipendio salaris",
    "result": "ergebnis résultat resultado risultato resultaat",
    "quantity": "menge quantité cantidad quantidade quantità",
    "count": "anzahl häufigkeit effectif frecuencia frequência frequenza aantal",
}
USUAL_WORD = {word: usual for usual, words in _OTHER_WORDS.items() for word in words.split()}

IDS = word_set("id uuid guid identifier")
NUMBERING = IDS | word_set("key index idx no nr number code ref serial row name phone telephone ssn mrn")
ID_ENDINGS = ("id", "num", "no", "nr", "key")
ROW_NAMES = word_set("rownames rowname unnamed0")
PER = word_set("per unit")

TARGETS = word_set("target label labels outcome diagnosis")
OUTCOME_EVENTS = word_set(
    "response respond responder result churn exit attrition left quit fraud fraudulent default approve approval accept "
    "convert conversion purchase bought click subscribe renew return spam phishing survive survival die death dead "
    "mortality disease readmit readmission admit pass success fail failure fault faulty defect defective anomaly "
    "stroke cancer malignant relapse recurrence dropout bankrupt delinquent bad late cancel like sentiment "
    "satisfaction classification decision winner win won vote species"
)
OUTCOME_AMOUNTS = word_set(
    "price saleprice sales sold revenue profit charges value salary wage rent quality yield strength demand mpg output "
    "close cnt delay consumption energy emission expectancy popularity claim conversion"
)
OUTCOME_HINTS = word_set(
    "status type category flag risk choice score grade rating rate income cost count total amount loan points"
)
QUESTIONS = word_set("is has was will did needs")
DESCRIPTIONS = word_set(
    "age sex gender race ethnicity marital married education occupation name region country state city zip "
    "latitude longitude lat lon lng freq frequency weekday neighbourhood neighborhood religion language"
)
LATER = word_set("next tomorrow future final selling sale sold")
EARLIER = word_set("previous prev prior past last lag history prevalent initial baseline predicted flagged")
CLASSES = word_set("class label type category species digit letter cluster segment group code")
MEASURES = word_set("age hours minutes days weeks months years dose temperature weight height size distance price")
AMOUNTS = MEASURES | word_set(
    "quality rating score count cnt number num amount quantity qty total units sold sales orders visits children"
)
YES = word_set(
    "1 yes y true t positive pos malignant fraud fraudulent spam churn churned default defaulted sick "
    "disease diseased abnormal anomaly present bad dead died survived success up win won approved ja oui si"
)
TICKS = word_set("1 x y yes true ja oui si ✓ ✔ ☑")
NO = word_set("0 no n false negative neg not non none benign normal healthy absent ham nein")

COUNTS = word_set("freq frequency count counts cnt n cases")
RECORDS = word_set(
    "person patient subject participant user customer client student employee member device account "
    "order invoice transaction ticket case record"
)
PERIODS = word_set("year yr date time period quarter month week day season")
