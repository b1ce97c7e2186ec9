import pytest

from editor import start_editor


@pytest.fixture
async def editor(tmp_path):
    async with start_editor(tmp_path) as started:
        yield started
