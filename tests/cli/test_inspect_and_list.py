import math

from program import BOX, GROUND, ProgramTest


class Inspect(ProgramTest):
    def test_mass_properties_follow_the_formulas(self):
        disc = {"position": [3, 4], "angle": math.pi / 2,
                "shapes": [{"circle": 0.5, "offset": [1, 0], "density": 2}]}
        mover = {**BOX, "type": "kinematic"}
        bodies = self.document("inspect", self.scene(bodies=[disc, GROUND, mover]))["bodies"]
        self.assertAlmostEqual(bodies[0]["mass"], math.pi / 2, 12)
        self.assertAlmostEqual(bodies[0]["inertia"], math.pi / 16, 12)
        self.assertAlmostEqual(math.dist(bodies[0]["center"], [3, 5]), 0, 12)
        self.assertEqual([(b["mass"], b["inertia"]) for b in bodies[1:]], [(None, None)] * 2)

    def test_contacts_are_sorted_and_point_from_the_lower_index(self):
        ball = {"position": [0, 1.4], "shapes": [{"circle": 0.5}]}
        scene = self.scene(bodies=[ball, BOX, GROUND])
        for narrowphase in ("sat", "gjk-epa"):
            upper, lower = self.document("inspect", scene, "--narrowphase", narrowphase)["contacts"]
            self.assertEqual([(c["a"], c["b"]) for c in (upper, lower)], [(0, 1), (1, 2)])
            found = [upper["normal"], lower["normal"], upper["points"][0]["position"],
                     *sorted(point["position"] for point in lower["points"])]
            for vector, expected in zip(found, [(0, -1), (0, -1), (0, 0.95), (-0.5, 0), (0.5, 0)]):
                self.assertAlmostEqual(math.dist(vector, expected), 0, 12)
            self.assertAlmostEqual(upper["points"][0]["depth"], 0.1, 12)
            self.assertEqual([point["depth"] for point in lower["points"]], [0, 0])

    def test_the_table_has_a_row_for_each_body_and_point(self):
        bodies, points = self.call("inspect", self.scene()).stdout.split("\n\n")
        self.assertEqual(bodies.splitlines()[3].split()[:4],
                         ["1", "dynamic", "1.00000", "0.166667"])
        self.assertEqual(len(points.splitlines()), 4)

    def test_the_table_says_when_nothing_touches(self):
        self.assertIn("No contacts", self.call("inspect", self.scene(bodies=[BOX])).stdout)


class List(ProgramTest):
    def test_one_kind_is_a_part_of_the_whole(self):
        whole, text = self.document("list"), self.call("list").stdout
        whole.pop("missing_peers", None)
        self.assertEqual(list(whole),
                         ["scenes", "solvers", "narrowphases", "studies", "figures", "cases"])
        for kind, entries in whole.items():
            part = self.document("list", kind)
            part.pop("missing_peers", None)
            self.assertEqual(part, {kind: entries})
            for entry in entries:
                self.assertIn(f"  {entry['name']}: {entry['summary']}", text)

    def test_a_preset_has_its_own_defaults(self):
        defaults = {solver["name"]: {p["name"]: p["default"] for p in solver["parameters"]}
                    for solver in self.document("list", "solvers")["solvers"]}
        self.assertIs(defaults["si"]["warm_start"], True)
        self.assertEqual(defaults["si-cold"], {**defaults["si"], "warm_start": False})

    def test_the_listed_defaults_are_those_of_a_run(self):
        listing = self.call("list", "solvers").stdout.split("\nMissing peers")[0]
        steps = {s["name"]: s["steps"] for s in self.document("list", "solvers")["solvers"]}
        for entry in listing.split("\n\n")[1:]:
            heading, *parameters = entry.splitlines()
            name = heading.split(":")[0].strip()
            if steps[name]:
                record = self.document("run", "stack:1", "--steps", "1", "--solver", name)
            else:
                words = ["converge", "stack:1", "--at", "1", "--solver", name]
                record, = self.document(*words)["solvers"]
            self.assertEqual(record["solver"].split(":")[1].split(","),
                             [line.split()[0] for line in parameters])

    def test_listed_sizes_end_at_the_body_limit(self):
        largest = {scene["name"]: scene["parameters"][0]["maximum"]
                   for scene in self.document("list", "scenes")["scenes"]}
        # With the ground, n rows are n (n + 1) / 2 + 1 bodies.
        self.assertEqual((largest["stack"], largest["pyramid"]), (3999999, 2827))
        for name in ("stack", "pyramid", "pyramids", "tumbler", "card-house"):
            self.assert_refused(["run", f"{name}:{largest[name] + 1}"], "4000000 bodies")
