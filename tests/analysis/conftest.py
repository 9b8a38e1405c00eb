import pytest

import emplot


@pytest.fixture
def corrected(tmp_path):
    """Settings with these contents of cast.toml and edits.toml."""

    def settings(cast="", edits="", **others):
        for name, content in {"cast": cast, "edits": edits}.items():
            if content:
                others[name] = tmp_path / f"{name}.toml"
                others[name].write_text(content, "utf-8")
        return emplot.Settings(**others)

    return settings
