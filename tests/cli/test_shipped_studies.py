"""The studies that come with the program."""

from program import ROOT, ProgramTest

FILES = sorted((ROOT / "experiments").glob("*.yaml"))


class ShippedStudies(ProgramTest):
    def plan(self, study):
        return self.document("suite", study, "--dry-run")

    def test_list_names_each_with_its_title_and_file(self):
        listed = self.document("list", "studies")["studies"]
        self.assertEqual([(each["name"], each["file"]) for each in listed],
                         [(file.stem, str(file)) for file in FILES])
        for each, file in zip(listed, FILES):
            self.assertIn(f"\nname: {each['summary']}\n", file.read_text())

    def test_a_name_stands_for_its_file_even_beside_a_folder_of_that_name(self):
        (self.folder / "quick").mkdir()
        self.assertEqual(self.plan("quick"), self.plan(ROOT / "experiments/quick.yaml"))

    def test_a_file_wins_over_a_name(self):
        (self.folder / "quick").write_text("{scenes: stack:1, solvers: si, seeds: 1, repeats: 1}")
        self.assertEqual([run["scene"] for run in self.plan("quick")["runs"]], ["stack:1"])

    def test_a_misspelt_name_gets_the_nearest(self):
        self.assert_refused(["suite", "quik", "--dry-run"], "no file 'quik'", "mean 'quick'")

    def test_a_missing_file_is_not_taken_for_a_name(self):
        self.assert_refused(["suite", "quick.yaml", "--dry-run"], "quick.yaml", "No such file")
