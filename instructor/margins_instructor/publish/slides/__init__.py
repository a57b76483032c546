"""The decks: their Markdown files, the parts of a lesson that they show, and their pages."""
