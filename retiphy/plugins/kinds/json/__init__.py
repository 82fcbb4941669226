"""The JSON form of each kind of data."""
