"""The credit that whatever shows a map's names must give."""

MAP_LICENCE = "https://www.openstreetmap.org/copyright"
MAP_CREDIT = f"© OpenStreetMap contributors, under the Open Database License: {MAP_LICENCE}"
