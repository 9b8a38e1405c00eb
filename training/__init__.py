"""The commands that train emplot's weights. README.md gives their order."""
