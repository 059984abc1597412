"""What earlier versions have stored is served as it is, so the API's description must cover it."""
import json

import jsonschema
import pytest

from harness import ROOT, schema_of


@pytest.mark.parametrize("answers", sorted(ROOT.glob("tests/fixtures/*/answers.json")),
                         ids=lambda path: path.parent.name)
def test_the_answers_of_earlier_versions_conform(answers):
    for route, answer in json.loads(answers.read_text()).items():
        # `perfctl show` prints a run's summary.
        jsonschema.validate(answer, schema_of("runs/1/summary" if route == "show" else route))
