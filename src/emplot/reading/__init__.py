"""Reads a book's file into a `Text`: `formats` gives a draft, `cleanup` repairs it, and `structure` finds its parts."""
