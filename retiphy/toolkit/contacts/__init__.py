"""Dated trees with contacts, drawn from their posterior given cognate sets."""

from retiphy.toolkit.contacts.draws import Draw
from retiphy.toolkit.contacts.running import Chains

__all__ = ["Chains", "Draw"]
