"""The runs behind `vasari eval`."""
