"""The figure of each kind of data, laid out as a scene."""
