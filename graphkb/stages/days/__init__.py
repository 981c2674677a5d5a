"""Each person's days in their local time, from which a panel of any period is added up."""
