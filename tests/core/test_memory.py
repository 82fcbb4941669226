import pytest

import retiphy
from retiphy.core.running import memory, pipeline
from retiphy.plugins.distances import measures


@pytest.mark.parametrize(
    ("method", "free", "message"),
    [("nj", 1e8, "nj: computing distances needs about"), ("neighbor-net", 3e8, "it needs about")],
)
def test_too_many_sequences_are_refused_before_any_pair_is_compared(
    method, free, message, tmp_path, monkeypatch
):
    path = tmp_path / "many.fasta"
    path.write_text("".join(f">s{number}\nACGTAC\n" for number in range(2000)))
    monkeypatch.setattr(memory, "available_memory", lambda: free)
    for module, name in ((measures, "is_saturated"), (pipeline, "call")):
        monkeypatch.setattr(module, name, lambda *_: pytest.fail("the work began"))
    with pytest.raises(retiphy.NotApplicable, match=message):
        retiphy.run(method, path)
    with pytest.raises(retiphy.NotApplicable):
        retiphy.compare(path, [method, "contact"])
