"""What earlier versions have stored is served as it is, so the API's description must cover it."""
import json
import re

import jsonschema
import pytest

from harness import ROOT

API = json.loads((ROOT / "schemas/openapi.json").read_text())


def schema_of(route):
    path = "/" + re.sub(r"\d+", "{id}", route.split("?")[0])
    reply = API["paths"][path]["get"]["responses"]["200"]["content"]["application/json"]
    return {**reply["schema"], "components": API["components"]}


@pytest.mark.parametrize("answers", sorted(ROOT.glob("tests/fixtures/*/answers.json")),
                         ids=lambda path: path.parent.name)
def test_the_answers_of_earlier_versions_conform(answers):
    for route, answer in json.loads(answers.read_text()).items():
        # `perfctl show` prints a run's summary.
        jsonschema.validate(answer, schema_of("runs/1/summary" if route == "show" else route))
