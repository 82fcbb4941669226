PLUGIN = """
import retiphy

def tree_alone(distances, options, context):
    return retiphy.Network.from_tree(context.run("upgma", distances))

@retiphy.hookimpl
def retiphy_methods():
    kinds = {"takes": retiphy.DistanceMatrix, "gives": retiphy.Network}
    return [retiphy.Method("mine", "A tree.", run=tree_alone, **kinds)]
"""


def test_a_plugins_method_is_scored_beside_a_baseline(shell, folder):
    (folder / "mine.py").write_text(PLUGIN)
    arguments = "benchmark three-in-30 --plugin mine.py --method mine --sets 2 -o out"
    done = shell(*arguments.split())
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    assert lines[0] == "three-in-30: events on 2 data sets"
    assert next(line for line in lines if line.startswith("mine")).count("0.00 ±0.00") == 3
    assert "(baseline)" in done.stdout
    assert (folder / "out" / "benchmark.svg").exists()


def test_the_list_names_scenarios_and_scores(cli):
    listed = cli("benchmark", "--list").stdout
    assert all(name in listed for name in ("three-in-30", "canby-3-dev", "two-consonants"))


def test_missing_published_data_are_named(cli, monkeypatch):
    monkeypatch.delenv("RETIPHY_DATA", raising=False)
    done = cli("benchmark", "uralic")
    assert done.returncode == 2
    assert "$RETIPHY_DATA/uralic/cldf" in done.stderr


def test_a_users_file_in_the_folder_stops_the_run_and_is_kept(cli, folder):
    (folder / "benchmark.json").write_text("mine")
    done = cli("benchmark", "none", "--method", "nj", "-o", ".")
    assert (done.returncode, done.stdout) == (2, "")
    assert (folder / "benchmark.json").read_text() == "mine"
