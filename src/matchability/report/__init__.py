"""An assessment as one HTML page, with its tables beside it."""
