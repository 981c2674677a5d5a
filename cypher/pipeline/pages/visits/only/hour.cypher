// Keep those that touch an hour of the week. Time is counted from a Thursday.
// Parameter $weekday: from 1 for Monday, or null for all. Example: 1
// Parameter $hour: a local hour. Example: 19

WITH user, visit, place, start, end
WHERE any(each IN range(start / 3600, (end - sign(end - start)) / 3600)[..168] WHERE (each + 72) % 168 = 24 * ($weekday - 1) + $hour)
