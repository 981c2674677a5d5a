"""An invented cohort. No person, post, place, street or news item in it is real."""
