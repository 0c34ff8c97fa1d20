from foreread.cli.terminal import ProgressBars


def test_a_repeated_job_does_not_repeat_its_line_in_a_log(capsys, monkeypatch):
    monkeypatch.setattr(ProgressBars, "QUIET_SECONDS", 0)
    bars = ProgressBars()
    for _ in range(3):
        bars("Ranking", 1, 4)
        bars("Ranking", 4, 4)
    assert capsys.readouterr().err == "Ranking: 25%\n"
