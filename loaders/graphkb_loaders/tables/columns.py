"""Which column of a table holds which field."""

import re
from collections.abc import Iterable, Mapping

from graphkb_loaders.base import InputError

# Headings are compared without case, spaces, punctuation or a unit in brackets. Earlier ones win.
HEADINGS = {
    "id": "id_str post_id tweet_id status_id id guid",
    "user": "user user_name screen_name participant participant_id person user_id uid author subject_id handle",
    "time": "fix_time date_time timestamp created_at tracked_at time_utc timestamp_utc datetime_utc utc_time "
    "created_utc timestamp_ms posted_at recorded_at published published_at pub_date date_publish created "
    "start start_time time",
    "date": "date day local_date date_local",
    "clock": "time_of_day local_time time_local clock_time clock hour hours uhrzeit",
    "minute": "minute minutes min",
    "second": "second seconds sec",
    "year": "year",
    "month": "month",
    "timezone": "timezone tz zone tz_name timezone_name tzid utc_offset tz_offset timezone_offset gmt_offset",
    "end": "end end_time",
    "utc_offset_min": "utc_offset_min tz_offset_min timezone_offset_min",
    "text": "full_text text tweet tweet_text post post_text content body main_text selftext message",
    "summary": "description abstract summary",
    "title": "title headline",
    "language": "language lang",
    "source": "source network platform outlet publisher",
    "account_id": "account_id",
    "handle": "handle screen_name",
    "public": "public is_public",
    "audience": "visibility audience post_visibility visible_to shared_with who_can_see sichtbarkeit",
    "audience_unknown": "audience_unknown",
    "private": "private is_private friends_only followers_only confidential hidden is_hidden privat",
    "protected": "protected is_protected user_protected author_protected",
    "privacy": "privacy privacy_setting privacy_settings privacy_level privacy_status post_privacy access_level",
    "edited": "edited_at edited edit_time updated_at updated last_edited last_modified modified_at modified",
    "repost": "repost is_repost retweet is_retweet",
    "reply_to": "reply_to in_reply_to in_reply_to_id in_reply_to_status_id_str in_reply_to_status_id "
    "in_reply_to_tweet_id reply_to_id parent_id",
    "repost_of": "repost_of retweet_of retweeted_status_id retweeted_id quote_of quoted_status_id quoted_id",
    "author_replied_to": "author_replied_to in_reply_to_screen_name in_reply_to_username in_reply_to_user "
    "reply_to_user in_reply_to_user_id in_reply_to_account_id",
    "author_reposted": "author_reposted retweeted_username retweeted_screen_name retweeted_user retweeted_user_id "
    "quoted_username quoted_user",
    "lat": "lat latitude",
    "lon": "lon lng long longitude",
    "position": "geom geometry the_geom wkt geom_wkt wkb_geometry st_astext geog geography point geo_point position "
    "coordinates coords gps gps_coordinates gps_position gps_location geolocation location",
    "lat_lon": "lat_lon lat_lng lat_long latitude_longitude",
    "lon_lat": "lon_lat lng_lat long_lat longitude_latitude",
    "north_south": "n_s lat_hemisphere latitude_hemisphere lat_ref latitude_ref lat_dir",
    "east_west": "e_w lon_hemisphere longitude_hemisphere lon_ref longitude_ref lon_dir",
    "valid": "valid is_valid validity fix_valid gps_valid fix_status gps_status fix_quality gps_fix fix_type fix",
    "accuracy_m": "accuracy_m accuracy horizontal_accuracy acc accuracy_ft accuracy_feet accuracy_km accuracy_cm "
    "accuracy_meters accuracy_metres",
    "speed_m_s": "speed_m_s speed speed_mps speed_kmh speed_kph speed_kmph speed_mph "
    "speed_knots speed_kn speed_kts speed_kt velocity double_speed",
    "device": "device device_id tracker_id",
    "mode": "travel_mode transport_mode transportation_mode mode",
    "venue": "venue_name venue venue_id",
    "place": "place place_id",
    "category": "venue_category category",
    "categories": "categories",
    "popularity": "popularity incoming_links",
    "wikidata": "wikidata wikidata_id wikibase_item",
    "alias": "alias anchor anchor_text surface_form",
    "weight": "probability weight count",
    "url": "url link",
    "action": "action",
    "creator": "creator channel artist",
    "duration_s": "duration_s duration duration_seconds duration_min duration_minutes duration_ms ms_played",
    "section": "section",
    "kind": "kind media_type",
    "labels": "labels label",
    "sample": "sample",
    "topic": "topic term concept",
    "context": "context",
    "focus": "focus",
    "grade": "grade rating relevant",
}


SHOWING, HIDING = ("public", "audience"), ("private", "protected", "privacy")
"""The fields that say who may see a post: those where yes shows it, and those where yes hides it."""
POSITION = ("lon_lat", "lat_lon", "position")
"""The fields that hold both halves of a position."""
_AXES = {
    name: re.compile(
        rf"(double|decimal|gps|geo|locations?|position|coords?|coordinates?)*({'|'.join(HEADINGS[name].split())})"
        r"(e[67]|(micro)?deg(rees)?|dd|dec(imal)?|semicircles|wgs84)*"
    )
    for name in ("lat", "lon")
}
"""Programs add words that say only how it is stored. Others, as in `home_lat`, make it another position."""


def plain_heading(heading: str) -> str:
    """Return a heading as it is compared."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", heading.casefold())


_KNOWN = {name: [plain_heading(heading) for heading in headings.split()] for name, headings in HEADINGS.items()}


def match_columns(headings: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Map each field that the table has to its heading. `chosen` is the user's own mapping, which comes first."""
    if unknown := sorted(set(chosen) - set(HEADINGS)):
        raise InputError(f"--column names the unknown field {unknown[0]!r}; choose from {', '.join(HEADINGS)}")
    present: dict[str, str] = {}
    # Headings such as Q1[a] and Q1[b] are told apart only as they are written.
    for heading in sorted(headings, key=lambda heading: heading not in chosen.values()):
        present.setdefault(plain_heading(heading), heading)
    taken = {plain_heading(heading) for heading in chosen.values()}
    found = {}
    for name, known in _KNOWN.items():
        candidates = [plain_heading(chosen[name])] if name in chosen else [key for key in known if key not in taken]
        if name in _AXES and name not in chosen:
            candidates += [key for key in present if key not in taken and _AXES[name].fullmatch(key)]
        if key := next((key for key in candidates if key in present), None):
            found[name] = present[key]
    if "time" not in found and (part := next((name for name in ("date", "clock") if name in found), None)):
        found["time"] = found.pop(part)
    return found
