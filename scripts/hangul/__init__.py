"""Makes and measures everything in docs/data/hangul. Run the steps with `python scripts/make_hangul.py`."""
