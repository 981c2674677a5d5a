"""Recommending news, articles and any texts to a person, with the reasons."""
