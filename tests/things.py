"""An invented wiki in which names have several meanings."""

ARTICLES = {
    "Mercury (planet)": ("Mercury is the smallest planet, and its orbit is the nearest to the Sun.", 300, "Planets"),
    "Mercury (element)": ("Mercury is a toxic liquid metal, found in fish and old thermometers.", 260, "Metals"),
    "Freddie Mercury": ("Freddie Mercury was a rock singer who wrote songs for the band Queen.", 280, "Singers"),
    "Jaguar": ("The jaguar is a big cat that hunts its prey in the rainforest.", 90, "Animals"),
    "Jaguar Cars": ("Jaguar Cars is a company that makes luxury cars with fast engines.", 120, "Companies"),
    "John Tarrant": ("John Tarrant is a singer and guitarist who has recorded nine albums.", 500, "Singers"),
    "John Ashby": ("John Ashby is a racing driver.", 5, "Racing drivers|Living people"),
    "Lena Hartvig": ("Lena Hartvig is a racing driver and world champion.", 80, "Racing drivers|Living people"),
    "Omar Dessai": ("Omar Dessai is a racing driver who won at Monza.", 40, "Racing drivers|Living people"),
    "Northgate Rovers F.C.": ("Northgate Rovers is a football club in the league.", 150, "Football clubs"),
    "Quarry Lane": ("Quarry Lane is a street in Otterby.", 2, "Otterby"),
    "Otterby": ("Otterby is a village in Yorkshire.", 4, "Villages in Yorkshire|Otterby"),
    "Fenwick Academy": ("Fenwick Academy is a secondary school for girls.", 3, "Otterby"),
    "Gallow Tarn": ("", 1, ""),
    **{name: (f"{name} is a country in Europe.", 900, "Countries") for name in ("France", "Spain", "Italy", "Norway")},
}
ALIASES = [
    ("Mercury", "Mercury (planet)", 50),
    ("Mercury", "Mercury (element)", 35),
    ("Mercury", "Freddie Mercury", 15),
    ("Jaguar", "Jaguar Cars", 40),
    ("jaguar", "Jaguar", 30),
    ("John", "John Tarrant", 12),
    ("Hartvig", "Lena Hartvig", 9),
    ("Rovers", "Northgate Rovers F.C.", 30),
    ("Northgate Rovers", "Northgate Rovers F.C.", 90),
]


def write_things(write, name="thingwiki"):
    ids = {"Lena Hartvig": "Q42"}
    articles = [
        {"title": title, "text": text, "popularity": links, "categories": categories, "wikidata": ids.get(title)}
        for title, (text, links, categories) in ARTICLES.items()
    ]
    write(f"{name}/aliases.tsv", "".join("\t".join(map(str, row)) + "\n" for row in ALIASES))
    write(f"{name}/categories.tsv", "Racing drivers\tMotor racing\nSingers\tMusic\nFootball clubs\tSports\n")
    return write(f"{name}/articles.jsonl", articles).parent
