"""The colours, sizes and captions of nodes in Neo4j Browser."""

# Each label's colour, diameter and caption. Where a node has two labels, the later one here wins.
STYLES = {
    "User": ("#1f6296", 80, "name"),
    "Topic": ("#b8540f", 80, "name"),
    "Post": ("#dfe3e6", 100, "text"),
    **dict.fromkeys(["Public", "Own", "KnownAudience", "PublicOwnPost", "Quotable"], ("#dfe3e6", 100, "text")),
    "CrossPost": ("#dfe3e6", 100, "text"),
    "Category": ("#f2cf5b", 80, "title"),
    "Article": ("#7557b8", 80, "title"),
    "Place": ("#2a7548", 80, "caption"),
    "Visit": ("#a9e0bd", 65, "start"),
    "Trip": ("#56c4cc", 50, "mode"),
    "Leg": ("#c2ecee", 50, "mode"),
    "StatedLeg": ("#9fc3c7", 50, "mode"),
    "CheckIn": ("#c8de7a", 80, "venue"),
    **dict.fromkeys(["Correction", "Clarification"], ("#b32d2d", 50, "action")),
    "Phrase": ("#b9a5e6", 80, "text"),
    "Item": ("#cfe6f5", 100, "title"),
    "Creator": ("#8fbfd9", 80, "text"),
    "Description": ("#e8d9b5", 100, "title"),
    "Theme": ("#a23d8e", 80, "context"),
    "News": ("#f3b0bf", 100, "title"),
    "Word": ("#f7ecd4", 65, "text"),
    "Entity": ("#d5c6ee", 65, "name"),
    "Hashtag": ("#d5c6ee", 65, "name"),
    "Mention": ("#a9c8f5", 65, "name"),
    "Link": ("#b5b9d6", 65, "name"),
    "Person": ("#eeb6e6", 80, "name"),
    "Organisation": ("#f7b58f", 80, "name"),
    "Location": ("#7fd6a8", 80, "name"),
    "Account": ("#7fb2d6", 80, "handle"),
    "Redirect": ("#cdbb9c", 80, "title"),
    "Alias": ("#e3d3c8", 80, "text"),
    **{
        label: ("#5d6770", 65, caption)
        for label, caption in {
            **{
                "Language": "code",
                "Omission": "since",
                "Hour": "hour",
                "Load": "format",
                "Deletion": "loads",
                "Analysis": "stage",
            },
            **{"Wiki": "name", "Home": "schema_version", "AwaitedUser": "name"},
        }.items()
    },
}


def rules() -> dict[str, dict[str, str]]:
    """Return each selector's properties, as Browser keeps them."""
    plain = {
        "diameter": "65px",
        "color": "#a5abb6",
        "border-color": "#a5abb6",
        "border-width": "2px",
        "font-size": "10px",
    }
    found = {
        "node": plain | {"text-color-internal": "#1d2329"},
        "relationship": {
            "color": "#a5abb6",
            "shaft-width": "1px",
            "font-size": "8px",
            "padding": "3px",
            "caption": "<type>",
        }
        | {"text-color-external": "#000000", "text-color-internal": "#ffffff"},
    }
    for label, (colour, diameter, caption) in STYLES.items():
        ink = "#ffffff" if int(colour[3:5], 16) < 0x90 else "#1d2329"
        look = {"color": colour, "border-color": colour, "text-color-internal": ink, "diameter": f"{diameter}px"}
        found[f"node.{label}"] = look | {"caption": f"{{{caption}}}"}
    return found
