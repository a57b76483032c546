"""A lecturer's edition: its edition.toml, its weeks, its problem sets and its folder."""
