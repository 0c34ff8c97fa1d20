"""Small SKOS files."""

PREFIXES = """
@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""

NATURE = f"""{PREFIXES}
:sky a skos:Concept; skos:prefLabel "Astronomy"@en .
:planets skos:broader :sky; skos:prefLabel "Planets"@en; skos:altLabel "exoplanets"@en .
:moons skos:broader :planets; skos:prefLabel "Moons"@en .
:stars skos:broader :sky; skos:prefLabel "Stars"@en; skos:altLabel "supernovae"@en .
:life a skos:Concept; skos:prefLabel "Biology"@en .
:birds skos:broader :life; skos:prefLabel "Birds"@en; skos:altLabel "songbirds"@en .
:genes skos:broader :life; skos:prefLabel "Genetics"@en; skos:altLabel "genes"@en .
"""


def iri(name):
    return f"http://example.org/{name}"


def rdf_xml(body, declarations=""):
    return f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [{declarations}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
         xmlns:skos="http://www.w3.org/2004/02/skos/core#">{body}</rdf:RDF>"""


def xml_concept(about, label, inside=""):
    return (
        f'<skos:Concept rdf:about="{about}"><skos:prefLabel>{label}</skos:prefLabel>{inside}</skos:Concept>'
    )
