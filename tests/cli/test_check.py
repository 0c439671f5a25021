"""The conformance cases as a command."""

import json

import test_plugins
from program import PINNED

STRONG_MOTORS = {"old": "most = dt *", "new": "most = 1.1 * dt *"}


def with_verdict(document, verdict):
    return {row["case"]: row for row in document["cases"] if row["verdict"] == verdict}


class Check(test_plugins.PluginTest):
    def test_without_a_solver_it_checks_the_registry_with_the_plugins(self):
        document = self.document("check", self.build())
        self.assertLessEqual({"si", "soft", "lemke", "mine"},
                             {row["label"] for row in document["cases"]})
        self.assertEqual(document["failed"], 0)
        for row in document["cases"]:
            self.assertEqual(row["verdict"] == "pass", row["measured"] is not None and
                             abs(row["measured"] - row["expected"]) <= row["tolerance"], row)

    def test_an_expected_failure_is_shown_with_its_reason(self):
        text = self.call("check", "--solver=si-cold").stdout
        self.assertRegex(text, r"expected +tolerance +measured +unit +verdict")
        self.assertRegex(text, r"fall-speed +10.00 +0.001000 +10.00 +m/s +pass")
        self.assertRegex(text, r"heavy-load-sag .* expected-failure")
        self.assertIn("a limit of little work", text)

    def test_impulses_that_only_come_late_are_excused(self):
        document = self.document("check", "--solver=avbd:penalty=500", "--case=impulses")
        late = with_verdict(document, "expected-failure")["impulses"]
        self.assertGreater(late["measured"], 10 * late["tolerance"])
        self.assertIn("64 times its default work", late["reason"])

    def test_a_margin_excuses_only_what_follows_from_it(self):
        excused = with_verdict(self.document("check", "--solver=si:margin=0.02"),
                               "expected-failure")
        self.assertIn("margin", excused["near-miss"]["reason"])
        self.assertIn("near-miss", with_verdict(self.document("check", "--solver=si"), "pass"))

    def test_a_plugin_with_too_much_friction_fails(self):
        wrong = self.build(old="friction * impulse[0]", new="1.1 * friction * impulse[0]")
        document = self.document("check", wrong, "--solver=mine", "--solver=si", code=1)
        failed = with_verdict(document, "fail")
        self.assertAlmostEqual(failed["sliding-friction"]["measured"], 0.99, 3)
        self.assertEqual({row["label"] for row in failed.values()}, {"mine"})
        self.assertEqual(document["failed"], len(failed))

    def test_a_plugin_with_a_fault_in_its_joints_fails_that_case(self):
        for old, new, cases in [
            (*STRONG_MOTORS.values(), {"motor-torque", "motor-fall"}),
            ("- dt * j->stiffness[k]", "- 1.1 * dt * j->stiffness[k]", {"spring"}),
            ("return fmax(old - (v + (error", "return 0 * fmax(old - (v + (error",
             {"limit", "rope"}),
            ("error > 0 ? 1 :", "error > 0 ? 0 :", {"limit", "rope"}),
            ("kick(&a, &r, r.arm_a, applied - j->impulse[k]);", "",
             {"joined-momentum", "hanging-links"}),
            ("b->vx, b->vy, b->omega}, s.dt);", "b->vx, b->vy, b->omega}, 0.9 * s.dt);",
             {"rod-period", "rod-speed"}),
        ]:
            with self.subTest(new):
                document = self.document("check", self.build(old=old, new=new), "--solver=mine",
                                         code=1)
                self.assertLessEqual(cases, set(with_verdict(document, "fail")))

    def test_a_ranking_heeds_the_cases_of_joints_only_on_scenes_with_joints(self):
        plugin, scenes = self.build(**STRONG_MOTORS), ["stack:1", self.scene(**PINNED)]
        expected = dict(zip(scenes, [[], ["motor-torque", "motor-fall"]]))
        self.call("compare", *scenes, plugin, "--solver=mine", "--steps=2", "--out=a", path="")
        compared = json.loads(self.read("a/runs.json"))["runs"]
        study = {"scenes": scenes, "solvers": ["mine"], "steps": 2, "seeds": [2], "repeats": 1}
        (self.folder / "study.json").write_text(json.dumps(study))
        self.call("suite", "study.json", plugin, "--out=b", path="")
        studied = [json.loads(file.read_text()) for file in self.folder.glob("b/runs/*.json")]
        for records in compared, studied:
            self.assertEqual({each["scene"]: each["failed_cases"] for each in records}, expected)
        for scene, failed in expected.items():
            done = self.call("tune", scene, plugin, "--solver=mine", "--target=1", "--steps=2",
                             "--trials=2", "--json")
            self.assertEqual("fails check: motor-torque" in done.stdout, bool(failed))

    def test_an_engine_is_spared_only_the_cases_of_impulses_and_of_what_it_does_not_take(self):
        document = self.document("check", self.build("plugin_engine"), "--solver=ballistic", code=1)
        spared = with_verdict(document, "not-applicable")
        self.assertIn("does not take joints", spared["rod-period"]["reason"])
        self.assertIn("does not take round shapes", spared["chain-box-hop"]["reason"])
        names = [row["case"] for row in document["cases"]]
        self.assertEqual(set(spared), {"sliding-friction", "heavy-load-impulse", "impulses",
                                       *names[names.index("capsule-mass"):]})
        self.assertIn("fall-distance", with_verdict(document, "pass"))
        self.assertIn("roll", with_verdict(document, "fail"))

    def test_a_solver_that_gives_up_fails_with_its_message(self):
        failed = with_verdict(self.document("check", "--solver=lemke:max_points=1", code=1), "fail")
        self.assertIn("at most 1 connected", failed["slope-sticks"]["reason"])

    def test_a_plugin_at_small_work_is_excused_as_ours_are(self):
        document = self.document("check", self.build(), "--solver=mine:iterations=4")
        self.assertIn("8 times its default work",
                      with_verdict(document, "expected-failure")["heavy-load-sag"]["reason"])

    def test_no_peer_fails(self):
        engines = [each["name"] for each in self.document("list", "solvers")["solvers"]
                   if each["engine"]]
        if not engines:
            self.skipTest("no peer is built")
        for name in engines:
            with self.subTest(name):
                self.assertEqual(self.document("check", "--solver", name)["failed"], 0)

    def test_bad_usage_is_refused_before_any_case_runs(self):
        self.assert_refused(["check", "--solver=si", "--solver=pgz"], "pgs")
        self.assert_refused(["check", "si"], "only flags", "--solver")
