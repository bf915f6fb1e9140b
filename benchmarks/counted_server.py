"""`rocviz`, but printing a line for each model that it fits on built-in data."""

import sys
from importlib import import_module

MARK = "fitting:"


def main():
    import_module("rocviz.ui.server.launch")  # before pandas, as when rocviz starts
    from rocviz.cli.main import main as rocviz
    from rocviz.learning.training import Training

    fit = Training.fit

    def counted_fit(training, model):
        key = (training.dataset.name, len(training.rows), training.seed, model.name)
        sys.stdout.write(f"{MARK} {key}\n")
        sys.stdout.flush()
        return fit(training, model)

    Training.fit = counted_fit
    return rocviz()


if __name__ == "__main__":
    sys.exit(main())
