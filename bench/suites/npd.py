"""The queries of the NPD benchmark."""

import re
from pathlib import Path

# For the parameters of the templates, by the type of the column that they name.
SAMPLE_VALUES = {"date": "2001-02-03", "varchar": "STATOIL", "text": "STATOIL"}
SAMPLE_NUMBER = "7"


def npd_queries(folder: Path) -> dict[str, str]:
    """By their numbers, with a value for each `${1:table.column:none}`."""
    schema = (folder / "schema.sql").read_text(encoding="utf-8")

    def value(parameter: re.Match[str]) -> str:
        table, column = parameter.groups()
        definition = re.search(rf'TABLE "{table}" \([^;]*?"{column}" ([a-z]+)', schema)
        assert definition, f"the schema has no column {table}.{column}"
        return SAMPLE_VALUES.get(definition[1], SAMPLE_NUMBER)

    return {
        file.stem: re.sub(r"\$\{\d+:(\w+)\.(\w+):\w+\}", value, file.read_text(encoding="utf-8"))
        for file in sorted(folder.glob("query-templates/*.rq"))
    }
