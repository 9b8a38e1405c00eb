"""Making a correction for the user: writing it into cast.toml or edits.toml, undoing it, and analysing again."""
