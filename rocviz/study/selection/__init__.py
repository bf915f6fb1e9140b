"""The selection study: which way of choosing a rule holds up when conditions change."""
