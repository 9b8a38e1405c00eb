from emplot.comparison.outline import outline_of


def test_books_are_compared_by_their_causal_links_alone(quoting):
    assert outline_of("purse", quoting).links == ((0, 0), (0, 2), (2, 3), (3, 3))
