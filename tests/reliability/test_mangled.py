"""The examples, cut, spliced and retyped, through the check, the fixes and the editor features."""

import json
import random

import pytest
import yaml

from mangling import mangled, try_everything
from support import EXAMPLES, report_of


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/*.*.*")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_feature_copes_with_damaged_text(path):
    forms = [(path, path.read_text(encoding="utf-8"))]
    if path.suffix == ".json":
        forms.append((path.with_suffix(".yaml"), yaml.safe_dump(json.loads(forms[0][1]), sort_keys=False)))
    for seed in range(15):
        chance = random.Random(seed)
        name, original = chance.choice(forms)
        text, cursor = mangled(chance, original, original)
        try_everything(report_of(text, name), cursor, chance)
