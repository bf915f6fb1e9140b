"""An unpruned C4.5 probability estimation tree for two classes (Quinlan, 1993)."""
