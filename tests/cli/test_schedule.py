def test_add_list_and_remove(formscout):
    when = ("--cron", "30 3 * * mon", "--timezone", "asia/tokyo")
    added = formscout("schedule", "add", "books", *when, "--seed", "a.test", "--max-pages", 7)
    assert added.out == "Schedule 1: books. At 03:30 on Monday (Asia/Tokyo).\n"
    (row,) = formscout("schedule", "list", "--json").rows
    assert (row["seeds"], row["settings"]) == (["https://a.test/"], {"max_pages": 7})
    assert row["next_run"].endswith("T03:30:00+09:00")
    assert "never" in formscout("schedule", "list").out
    formscout("schedule", "remove", 1)
    assert "no schedule 1" in formscout("schedule", "remove", 1, code=2).err
