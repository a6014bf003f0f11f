"""What the words in a column's name or a label suggest."""


def _words(text: str) -> frozenset[str]:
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
    "quantity": "menge anzahl quantité cantidad quantidade quantità aantal",
}
USUAL_WORD = {word: usual for usual, words in _OTHER_WORDS.items() for word in words.split()}

IDS = _words("id uuid guid identifier")
NUMBERING = IDS | _words("key index idx no nr number code ref serial row name phone telephone ssn mrn")
SPLIT_MARKS = _words("train training test testing valid validation val dev holdout")

TARGETS = _words(
    "target label class y outcome response diagnosis survived churn churned exited attrition species fraud"
)
OUTCOMES = _words(
    "status result default defaulted approved converted purchased clicked spam died death disease readmitted "
    "admit admitted passed success failure stroke cancelled canceled price sales revenue profit charges "
    "salary rate quality rating score grade yield strength demand mpg output"
)
TAKINGS = _words("sales revenue demand yield profit")
CLASSES = _words("class label type category species digit letter cluster segment group code")
MEASURES = _words("age hours minutes days weeks months years dose temperature weight height size distance price")
AMOUNTS = MEASURES | _words(
    "quality rating score count cnt number num amount quantity qty total units sold sales orders visits children"
)
YES = _words(
    "1 yes y true t positive pos malignant fraud fraudulent spam churn churned default defaulted sick "
    "disease diseased abnormal anomaly present bad dead died survived success up win won approved ja oui si"
)
TICKS = _words("1 x y yes true ja oui si ✓ ✔ ☑")
NO = _words("0 no n false negative neg not non none benign normal healthy absent ham nein")

PEOPLE = _words(
    "person patient subject participant speaker user customer client student pupil employee player athlete "
    "respondent volunteer donor driver author writer member individual animal child rat mouse operator rater "
    "annotator signer actor singer infant worker"
)
ENTITIES = PEOPLE | _words(
    "device sensor machine engine unit vehicle site hospital clinic centre center school store shop station "
    "farm plot lab household family company firm account session batch"
)
ALSO_KINDS = _words("subject unit device family account session")
"""Entities' names that also name a short list of kinds: maths or art, kilos or litres, phone or tablet."""
RECORDS = ENTITIES | _words("order invoice transaction ticket case record")

CLOCKS = _words("year yr date datetime time timestamp period step t instant epoch")
CYCLES = _words("quarter month mnth week day weekday hour hr minute season")
STAMPS = _words("date timestamp datetime")
CLOCK_QUALIFIERS = _words("s ms sec secs seconds min elapsed unix utc event sample fiscal calendar reporting survey")
NOT_WHEN_OBSERVED = _words(
    "birth birthdate birthday born dob built founded established expiry expiration hire hired hiredate hiring join "
    "joined joining joindate signup since model manufacture manufactured release released launch "
    "launched vintage graduation installed installation registration"
)
RECENCY = _words("first last")
AGES_BESIDE = {
    "year": _words(
        "make model brand mileage odometer km kms horsepower hp engine cylinders transmission fuel mpg "
        "title director genre runtime artist author publisher winery grape variety bedrooms bathrooms sqft"
    ),
    "start": _words("employee department tenure job position"),
}
"""A name for time that is an age instead, in a table with such columns: vehicles, works, houses and staff."""
NEVER_ENTITIES = CLOCKS | CYCLES | MEASURES | _words("count level range band")
PLACES = _words("state country region city neighbourhood neighborhood district")
CATEGORIES = PLACES | _words(
    "type category class status grade zip postal job occupation education colour color brand species gender make "
    "model postcode zipcode language currency channel method source plan role department disposition"
)
QUANTITIES = AMOUNTS - NUMBERING - {"num"} | _words("population income salary cost value")
COUNTING = _words("of per in n num total")
