import runpy

import numpy as np
import pytest
from numba.core import cpu

from rocviz.learning import compiled


@pytest.mark.parametrize("changed", [False, True])
def test_loops_compile_with_or_without_numbas_private_options(changed, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        if changed:
            patch.setattr(cpu, "CPUTargetOptions", object)
        module = runpy.run_path(compiled.__file__)
    assert ("numba has changed" in caplog.text) == changed

    @module["inner"]
    def first(values):
        return values[0]

    @module["compiled"]
    def second(values):
        return first(values[1:])

    assert second(np.array([3, 4])) == 4
    assert ("_nrt" in second.targetoptions) != changed
