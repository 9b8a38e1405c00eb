"""Having a language model judge events and graphs, and the baselines that they are judged against."""
