import logging

import pytest

from emplot.model.log_capture import capture_log

log = logging.getLogger("emplot.some.stage")


def test_notes_are_received_only_on_request_and_only_inside_the_block():
    warnings, everything, level = [], [], log.getEffectiveLevel()
    with capture_log(warnings.append), capture_log(everything.append, logging.INFO):
        log.info("a note")
        log.warning("a warning")
    log.warning("too late")
    assert [record.getMessage() for record in warnings] == ["a warning"]
    assert [record.getMessage() for record in everything] == ["a note", "a warning"]
    assert log.getEffectiveLevel() == level


@pytest.mark.parametrize(("keep_printing", "printed"), [(True, "a warning\n"), (False, "")])
def test_a_program_without_handlers_can_keep_its_printed_warnings(monkeypatch, capsys, keep_printing, printed):
    monkeypatch.setattr(logging.getLogger("emplot"), "propagate", False)
    monkeypatch.setattr(logging.getLogger("emplot"), "handlers", [])
    with capture_log(lambda record: None, keep_printing=keep_printing):
        log.warning("a warning")
    assert capsys.readouterr().err == printed
