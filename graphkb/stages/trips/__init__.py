"""What lies between two visits: trips, cut into legs by their mode of travel."""
