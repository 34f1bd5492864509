"""CityBench (Ali, Gao and Mileo, 2015): the triples that its generator makes of Aarhus's data."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ALIGNED = "http://localhost/CityBenchDataStream/SampleEventService#"
ORIGINAL = "http://www.insight-centre.org/dataset/SampleEventService#"
SSN = "http://purl.oclc.org/NET/ssnx/ssn#"
SAO = "http://purl.oclc.org/NET/sao/"
CT = "http://www.insight-centre.org/citytraffic#"
XSD = "http://www.w3.org/2001/XMLSchema#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
USER_CONTEXT = (
    "http://iot.ee.surrey.ac.uk/citypulse/datasets/aarhusculturalevents/"
    "culturalEvents_aarhus#context_do63jk2t8c3bjkfb119ojgkhs7"
)

START = "2014-08-11T11:00:00"
TIME_COLUMNS = ("TIMESTAMP", "timestamp", "updatetime")
LOCATIONS = "UserLocationService"
"""The one file that has no header and no times."""
POLLUTANTS = (
    "ozone",
    "particullate_matter",
    "carbon_monoxide",
    "sulfure_dioxide",
    "nitrogen_dioxide",
)
GRAPH_FILES = {"culturalevents": "AarhusCulturalEvents", "libraryevents": "AarhusLibraryEvents"}

Row = dict[str, str]


def quotient(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else -1.0


# By the class of the property, from a row and the length of its road.
VALUES: dict[str, Callable[[Row, float], float]] = {
    "AvgSpeed": lambda row, _: float(row["avgSpeed"]),
    "VehicleCount": lambda row, _: float(row["vehicleCount"]),
    "CongestionLevel": lambda row, length: quotient(float(row["vehicleCount"]), length),
    "EstimatedTime": lambda row, length: quotient(length, float(row["avgSpeed"])),
    "API": lambda row, _: max(int(row[pollutant]) for pollutant in POLLUTANTS),
    "ParkingVacancy": lambda row, _: int(row["totalspaces"]) - int(row["vehiclecount"]),
    "Temperature": lambda row, _: float(row["tempm"]),
    "WindSpeed": lambda row, _: float(row["wspdm"]),
    "Humidity": lambda row, _: int(row["hum"]),
}


@dataclass(frozen=True)
class Property:
    iri: str
    kind: str
    """The local name of its class."""
    length: float

    def value(self, row: Row) -> float | None:
        return VALUES[self.kind](row, self.length) if self.kind in VALUES else None


def number(value: float) -> str:
    return f'"{value}"^^<{XSD}{"long" if isinstance(value, int) else "double"}>'


class Stream:
    """The file of a stream's IRI, whose sensor and properties are named in `namespace`."""

    def __init__(self, suite: Path, iri: str, namespace: str = ALIGNED) -> None:
        self.iri = iri
        self.name = iri.partition("#")[2]
        self.sensor = namespace + self.name
        self.file = suite / "streams" / f"{self.name}.stream"
        with (suite / "metadata" / "stream_properties.tsv").open(encoding="utf-8") as table:
            self.properties = [
                Property(
                    line["property"].replace(ALIGNED, namespace),
                    line["property_class"].removeprefix(CT),
                    float(line["distance_m"] or 0),
                )
                for line in csv.DictReader(table, delimiter="\t")
                if line["stream"] == self.name
            ]

    def rows(self) -> Iterator[Row]:
        """Those from the usual start date on."""
        with self.file.open(encoding="utf-8", newline="") as lines:
            if self.name == LOCATIONS:
                yield from csv.DictReader(lines, ["person", "place"], delimiter="|")
                return
            for row in csv.DictReader(lines):
                (time,) = (row[column] for column in TIME_COLUMNS if column in row)
                if time.replace(" ", "T") >= START:
                    yield row

    def observation(self, position: int | str, kind: str) -> str:
        return f"{self.sensor}-{position}-{kind}"

    def event(self, position: int, row: Row) -> str:
        """The row at that position of the replay, as N-Triples."""
        lines = []
        for measured in self.properties:
            subject = f"<{self.observation(position, measured.kind)}>"
            lines += [
                f"{subject} <{TYPE}> <{SSN}Observation>",
                f"{subject} <{SSN}observedBy> <{self.sensor}>",
                f"{subject} <{SSN}observedProperty> <{measured.iri}>",
            ]
            if (value := measured.value(row)) is not None:
                lines.append(f"{subject} <{SAO}hasValue> {number(value)}")
            elif measured.kind == "Location":
                latitude, longitude = map(float, row["place"].split(","))
                lines += [
                    f"{subject} <{SSN}featureOfInterest> <{USER_CONTEXT}>",
                    f"{subject} <{SAO}hasValue> _:place",
                    f"_:place <{CT}hasLatitude> {number(latitude)}",
                    f"_:place <{CT}hasLongitude> {number(longitude)}",
                ]
        return "".join(f"{line} .\n" for line in lines)


def graph(suite: Path, iri: str, namespace: str = ALIGNED) -> str:
    """The Turtle of a graph that a FROM clause names."""
    path = suite / "static" / f"{GRAPH_FILES.get(iri, Path(iri).stem)}.n3"
    return path.read_text(encoding="utf-8").replace(ALIGNED, namespace)
