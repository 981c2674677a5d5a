import io

import trackintel


def test_other_tools_read_visits_and_places(demo, cli):
    stays = trackintel.read_staypoints_csv(
        io.StringIO(cli(demo, "visits", "ada", "--format", "trackintel").out), index_col="id", crs="EPSG:4326"
    )
    places = trackintel.read_locations_csv(
        io.StringIO(cli(demo, "places", "ada", "--format", "trackintel").out), index_col="id", crs="EPSG:4326"
    )
    assert (len(stays), set(stays["location_id"])) == (len(demo.visits("ada")), set(places.index))
    assert 53 < stays.geometry.y.mean() < 54
    feature = cli(demo, "places", "ada", "--format", "geojson").json["features"][0]
    assert feature["geometry"]["coordinates"] == list(demo.places("ada").select("lon", "lat").row(0))
