import difflib
import random
import subprocess

import pytest

from wirelint.cli.diffs import unified_diff


@pytest.mark.parametrize("seed", range(40))
def test_patch_turns_the_old_text_into_the_new(seed, tmp_path):
    chance = random.Random(seed)
    old = chance.choices(["a\n", "b\r\n", "\n", "é\n", "- c\n", "}\n"], k=seed)
    new = [each for line in old for each in chance.choices([[line], [], [line, "x\n"], ["y\n"]], [12, 1, 1, 1])[0]]
    before, after = "".join(old) + chance.choice(["", "end"]), "".join(new) + chance.choice(["!", "end\n"])
    (path := tmp_path / "a").write_bytes(before.encode())
    patch = unified_diff(before, after, "a").encode()
    subprocess.run(["git", "apply", "-p0", "--whitespace=nowarn"], input=patch, cwd=tmp_path, check=True)
    assert path.read_bytes().decode() == after


@pytest.mark.parametrize("changed", [[], [0], [3, 9], [3, 11, 19]])
def test_it_is_laid_out_as_difflib_does(changed):
    old = [f"{number}\n" for number in range(20)]
    new = ["new\n" if number in changed else line for number, line in enumerate(old)]
    assert unified_diff("".join(old), "".join(new), "a") == "".join(difflib.unified_diff(old, new, "a", "a"))
