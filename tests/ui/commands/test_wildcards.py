from ui.commands.console.terminal import with_wildcards_expanded


def test_only_a_star_or_a_question_mark_is_expanded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "photo1.jpg", "photo[1].jpg":
        (tmp_path / name).touch()
    as_typed = ["photo[1].jpg", "Ca$$ie", "$PATH", "~root", "Who?", "*.png", ""]
    assert with_wildcards_expanded(as_typed) == as_typed
    assert with_wildcards_expanded(["photo[1].*", "photo?.jpg"]) == ["photo[1].jpg", "photo1.jpg"]
