"""Wordlists whose history is known."""

from retiphy import Bundle, Method, hookimpl
from retiphy.plugins.simulation.options import SimulateOptions

BYTES_A_WORD = 700


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "simulate",
            "A wordlist with sound change and contact, and its true history.",
            takes=(),
            gives=Bundle,
            run="retiphy.plugins.simulation.simulate:simulate",
            options=SimulateOptions,
            memory=lambda _, options: BYTES_A_WORD * options.languages * options.meanings,
        )
    ]
