"""The published system: TAPAS, TableSciBERT and CellBERT, trained and bundled."""
