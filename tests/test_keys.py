"""A fit is repeated when the code that it runs changes, and only then."""

import pytest

from hoopbook.pipeline.jobs import Job
from hoopbook.pipeline.keys import code_version, job_key
from hoopbook.results import fits

MODULES = {
    "model.py": '"""A model."""\nfrom pkg.shared import frames\nPRIOR = 1  # Weak.\n',
    "shared/__init__.py": "",
    "shared/frames.py": "def late():\n    from pkg.limits import MOST\n",
    "limits.py": "MOST = 5\n",
    "charts.py": "WIDTH = 5\n",
}


@pytest.mark.parametrize(
    ("module", "old", "new", "refits"),
    [
        ("model.py", "PRIOR = 1", "PRIOR = 2", True),
        ("limits.py", "5", "6", True),
        ("model.py", "Weak.", "Very weak.", False),
        ("model.py", "A model.", "The model.", False),
        ("charts.py", "5", "6", False),
    ],
)
def test_python_edits(tmp_path, module, old, new, refits):
    package = tmp_path / "pkg"
    (package / "shared").mkdir(parents=True)
    for name, source in MODULES.items():
        (package / name).write_text(source)
    before = code_version("pkg.model", package)
    (package / module).write_text(MODULES[module].replace(old, new))
    assert (code_version("pkg.model", package) != before) == refits


def test_stan_edits(tmp_path):
    def key(program):
        (tmp_path / "classic.stan").write_text(program)
        return job_key(Job(fits.counts("pts", "classic"), dict, {"programs": tmp_path}))

    before = key("phi ~ gamma(2, 2);")
    assert key("// The post's.\nphi ~ gamma(2, 2);") == before
    assert key("phi ~ /* shape,\nthen rate */ gamma(2, 2);") == before
    assert key("phi ~ gamma(2, 0.1);") != before
