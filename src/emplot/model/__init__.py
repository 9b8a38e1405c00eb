"""The frozen values that the stages hand on."""
