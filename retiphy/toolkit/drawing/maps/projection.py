"""From the globe to the page and back. Neither projection has a seam among its places."""

from dataclasses import dataclass

import numpy as np

from retiphy.toolkit import Floats
from retiphy.toolkit.drawing.scene import Points

EARTH_KM = 6371.0
_AZIMUTHAL_UP_TO = np.radians(45)


@dataclass(frozen=True)
class Projection:
    """Lambert's azimuthal equal-area projection about a centre, or else the equirectangular one.

    Angles are in degrees, and `scale` is in points to the kilometre.
    """

    latitude: float
    longitude: float
    azimuthal: bool = True
    scale: float = 1.0

    @classmethod
    def around(cls, latitude: Floats, longitude: Floats) -> "Projection":
        """Centred opposite the widest gap between the longitudes."""
        ordered = np.sort(longitude % 360)
        gaps = np.diff(ordered, append=ordered[0] + 360)
        middle = float((ordered[gaps.argmax()] + gaps.max() / 2) % 360 - 180)
        level = float(latitude.min() + latitude.max()) / 2
        pole = 90.0 if level > 0 else -90.0
        for candidate in (cls(level, middle), cls(pole, middle)):
            if candidate.closeness(latitude, longitude).min() >= np.cos(_AZIMUTHAL_UP_TO):
                return candidate
        return cls(level, middle, azimuthal=False)

    def closeness(self, latitude: Floats, longitude: Floats) -> Floats:
        """The cosine of the angle from the centre."""
        return self._turned(latitude, longitude)[0]

    def forward(self, latitude: Floats, longitude: Floats) -> Points:
        if self.azimuthal:
            closeness, aside = self._turned(latitude, longitude)
            return np.asarray(self._radius * aside * np.sqrt(2 / np.maximum(1 + closeness, 1e-9)))
        east = (longitude - self.longitude + 180) % 360 - 180
        return np.asarray(self._degree * (east * self._squeeze + 1j * (self.latitude - latitude)))

    def inverse(self, points: Points) -> tuple[Floats, Floats]:
        if not self.azimuthal:
            degrees = points / self._degree
            return self.latitude - degrees.imag, self.longitude + degrees.real / self._squeeze
        flat = points / self._radius
        closeness = np.maximum(1 - np.abs(flat) ** 2 / 2, -1)
        aside = flat * np.sqrt((1 + closeness) / 2)
        meridian = (closeness - 1j * aside.imag) * np.exp(1j * np.radians(self.latitude))
        east = np.degrees(np.arctan2(aside.real, meridian.real))
        return np.degrees(np.arcsin(meridian.imag.clip(-1, 1))), self.longitude + east

    def _turned(self, latitude: Floats, longitude: Floats) -> tuple[Floats, Points]:
        """On a unit globe that faces the viewer: the height, and the place as it is seen."""
        north, east = np.radians(latitude), np.radians(longitude - self.longitude)
        meridian = np.cos(north) * np.cos(east) + 1j * np.sin(north)
        meridian = meridian * np.exp(-1j * np.radians(self.latitude))
        return meridian.real, np.cos(north) * np.sin(east) - 1j * meridian.imag

    @property
    def _radius(self) -> float:
        return EARTH_KM * self.scale

    @property
    def _degree(self) -> float:
        return self._radius * np.pi / 180

    @property
    def _squeeze(self) -> float:
        return float(np.cos(np.radians(self.latitude)))
