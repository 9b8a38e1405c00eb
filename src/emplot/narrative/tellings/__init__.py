"""Who tells each stretch of a book: its narrators, and those of the tales, letters and diaries inside it.

`narrators` finds the tellings that stand without quotation marks, and `tales` those that someone speaks or reads out.
"""
