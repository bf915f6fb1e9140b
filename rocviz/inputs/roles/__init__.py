"""What a table means: models' scores, discrete classifiers, or features to train on."""
