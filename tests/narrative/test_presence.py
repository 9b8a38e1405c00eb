import emplot

SHOPPING = """Nora counted the coins in the jar and put on her shawl. She went down to the shop at the harbour.
She asked the price of a pipe. Whenever Albert came home from the quarry, he sat by the stove and smoked. He often
complained of his old pipe. Nora paid for the new one, wrapped it in her handkerchief and carried it up the hill."""


def test_what_someone_usually_does_is_no_sign_of_being_there():
    plot = emplot.analyze(emplot.Text(SHOPPING, "en"), emplot.Settings(causal=False))
    assert {"Nora", "Albert"} <= {character.name for character in plot.characters}
    assert [scene.present for scene in plot.scenes] == [("nora",)]
