"""Uses a built course in a real browser, the way a learner would."""
