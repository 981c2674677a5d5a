"""An invented cohort. No person, post, place or news item in it is real."""
